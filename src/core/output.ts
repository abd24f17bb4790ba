// What is kept of a process's output, however much it writes.
import { stripVTControlCharacters } from "node:util";
import { maskSecrets } from "./secrets.js";

/** Of the start of the output, and at least as many of its end. */
const KEPT_CHARACTERS = 4_000_000;
export const LONGEST_LINE = 8000;

export function outputKeeper(): { keep(text: string): void; text(): string } {
  let head = "";
  const tail: string[] = [];
  let tailLength = 0;
  let dropped = 0;
  return {
    keep(text) {
      if (head.length < KEPT_CHARACTERS) head += text;
      else {
        tail.push(text);
        tailLength += text.length;
      }
      if (tailLength < 1.25 * KEPT_CHARACTERS) return;
      const whole = tail.splice(0).join("");
      tail.push(whole.slice(-KEPT_CHARACTERS));
      dropped += tailLength - KEPT_CHARACTERS;
      tailLength = KEPT_CHARACTERS;
    },
    text() {
      const [start = "", end = ""] = (dropped > 0 ? [head, tail.join("")] : [head + tail.join("")]).map((part) =>
        maskSecrets(stripVTControlCharacters(part)),
      );
      if (dropped === 0) return start;
      // Half a secret would not have been recognised, so the edges of the cut go too.
      const note = `[lh left out about ${dropped + 2 * LONGEST_LINE} characters]`;
      return `${start.slice(0, -LONGEST_LINE)}\n${note}\n${end.slice(LONGEST_LINE)}`;
    },
  };
}
