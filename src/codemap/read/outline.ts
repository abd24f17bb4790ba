// All that is known of a file from its content alone, in terms common to every language.
import type { Language, Ties } from "../languages/language.js";
import { hasGeneratedHeader, isMinified } from "../roles.js";
import type { Definition } from "./definitions.js";
import { blank } from "./hollow.js";
import { withSyntaxTree } from "./parser.js";
import { strip } from "./strip.js";

export interface Outline {
  definitions: Definition[];
  /** The top-level names that other files can use. */
  exposed: string[];
  /** Names used with no import, which another file may define. */
  references: string[];
  /** Generated, minified, binary or too large. */
  derived: boolean;
}

export interface Reading {
  ties: Ties;
  /** Only this starts the parser, which the graph has no need of. */
  outline(): Promise<Outline>;
}

/** `text` is undefined for a file that is binary, too large or gone. */
export function readCode(named: Language, text: string | undefined): Reading {
  const language = named.byContent?.(text ?? "") ?? named;
  const whole = text?.includes("\r") ? text.replaceAll("\r\n", "\n") : (text ?? "");
  const source = language.extract?.(whole) ?? whole;
  const stripped = strip(source, language.lexicon);
  return {
    ties: language.ties?.(stripped, source) ?? { imports: [] },
    async outline() {
      if (text === undefined || isMinified(source))
        return { definitions: [], exposed: [], references: [], derived: true };
      const { grammar, headings } = language;
      const skeleton = language.skeleton?.(stripped.code) ?? source;
      const parsed = headings ? blank(skeleton, headings) : skeleton;
      const definitions =
        (parsed.trim() && (await withSyntaxTree(grammar, parsed, (root) => language.definitions(root, skeleton)))) ||
        [];
      const own = new Set(definitions.map(({ name }) => name));
      const references = language.references?.(stripped.code).filter((name) => !own.has(name)) ?? [];
      const exposed = definitions.filter((one) => one.parent === undefined && (one.exposed || language.folderIsScope));
      return { definitions, exposed: exposed.map(({ name }) => name), references, derived: hasGeneratedHeader(source) };
    },
  };
}
