// The map shows a constant's value only if that is a function, a class or an object. In typed functional code the
// calls that make the other constants, with their type arguments, are most of the file.
import { hollow } from "../../read/hollow.js";
import { lineBreaksIn } from "../../read/strip.js";

/** The end of a constant's heading, on its first line or on the one that closes its annotation. */
const BOUND = String.raw`^(?:(?:export )?const [a-z_$][\w$]*(?::[^\n]{0,300})?|[)>}][^\n]{0,300}) = (?!async\b|function\b)[\w$.]+`;
const TYPE_ARGUMENTS = new RegExp(`<(?<=\\w<)(?=\\n)(?<=${BOUND}<)`, "gm");
const ARGUMENTS = new RegExp(`\\((?<=[\\w\\n]\\()(?!\\s*\\{)(?<=${BOUND}\\n*\\()`, "gm");

export function withBareConstants(code: string): string {
  let [bare, done] = ["", 0];
  for (const { index } of code.matchAll(TYPE_ARGUMENTS)) {
    // By layout, since < and > are no reliable pair: the list ends at the first line that is not indented.
    const [list] = /^<(?:\n[ \t][^\n]*|\n)*?\n>(?=\()/.exec(code.slice(index, index + 20_000)) ?? [];
    if (list === undefined || index < done) continue;
    bare += code.slice(done, index) + lineBreaksIn(list);
    done = index + list.length;
  }
  return hollow(bare + code.slice(done), ARGUMENTS, ({ lines }) => lines > 0);
}
