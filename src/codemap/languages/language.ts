import type { Node } from "web-tree-sitter";
import type { Definition } from "../read/definitions.js";
import type { Lexicon, Stripped } from "../read/strip.js";

export interface Import {
  /** The module, as the language writes it. */
  specifier: string;
  line: number;
  /** What the file takes from the module, as far as its text shows. `*` is everything. */
  names: string[];
  /** Gone at run time. */
  typeOnly?: true;
  /** JavaScript: passed on to the file's own importers. */
  reexport?: true;
  /** Python: `import module`, where `names` are attributes that the code uses and never modules to load. */
  isPlain?: true;
  /** Rust: the modules written inside the file that this stands in, outermost first. */
  within?: string[];
  /** Rust: the name that a `use` brings in, or that `mod name;` gives to the file in `specifier`. */
  binds?: string;
  /** Rust: this is a `mod name;`, and `specifier` is its `#[path]`, if it has one. */
  isModule?: true;
  /** Rust: the `#[path]` of the inline module around such a declaration. */
  folder?: string;
}

/** What one file says of its ties to others. */
export interface Ties {
  imports: Import[];
  /** Go and Java: the package that it declares. */
  package?: string;
  /** TypeScript: the names that it declares only as types, whose imports the compiler drops. */
  types?: string[];
}

export interface Language {
  /** Files of one family can use each other's names. */
  family: "javascript" | "python" | "go" | "rust" | "java" | "csharp" | "cpp" | "ruby" | "php" | "bash";
  /** The name of a grammar in @vscode/tree-sitter-wasm. */
  grammar: string;
  /** For a file whose name does not tell: the language that it is really in. */
  byContent?(text: string): Language | undefined;
  /** For a file that is only partly code: that part, with every line where it was. */
  extract?(text: string): string;
  lexicon: Lexicon;
  /** What the parser is given: the declarations of the stripped code. Left out, it gets the whole source. */
  skeleton?(code: string): string;
  /** Global. What follows a function's name in the skeleton, up to its body. It is shown but need not be parsed. */
  headings?: RegExp;
  definitions(root: Node, skeleton: string): Definition[];
  ties?(stripped: Stripped, source: string): Ties;
  /** Names used with no import, which another file may define. */
  references?(code: string): string[];
  /** Those names reach only as far as the file's folder. */
  folderIsScope?: true;
}
