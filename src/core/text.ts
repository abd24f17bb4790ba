export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : noun.endsWith("ch") ? "es" : "s"}`;
}

/** One line of at most `length` characters, with nothing in it that a terminal would act on. */
export function oneLine(text: string, length = 200): string {
  const line = text
    .replace(/\p{Cc}\[[\d;]+m/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}

/** The end of the output, without the stack frames that would crowd out its cause. */
export function gist(output: string): string {
  const text = oneLine(output.slice(-1900).replace(/^\s+at .*/gm, ""), 2000);
  return text.length > 300 ? text.slice(-300).replace(/^\S* /, "… ") : text;
}

export function listSome(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** Joins the lines that are there, so that callers can write `condition && line`. */
export function lines(...parts: (string | false | undefined | readonly string[])[]): string {
  return parts.flat().filter(Boolean).join("\n");
}
