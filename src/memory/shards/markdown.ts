// Notes as people write them: a heading with its text, or one list item each.
import { lexer, type Token, type Tokens } from "marked";
import { oneLine } from "../../core/text.js";

export interface Jotting {
  title: string;
  body: string;
}

const LONGEST_TITLE = 160;

function isBlank({ type, raw }: Token): boolean {
  return type === "space" || type === "hr" || /^\s*<!--(?:(?!-->)[\s\S])*-->\s*$/.test(raw);
}

function textOf(tokens: readonly Token[]): string {
  return tokens
    .map(({ raw }) => raw)
    .join("")
    .trim();
}

/** A text with no title of its own goes by its first sentence. */
export function untitled(text: string): Jotting {
  const title = oneLine(/^.*?(?:[.!?](?<!\b(?:e\.g|i\.e)\.)(?=\s)|$)/m.exec(text)?.[0] ?? text, LONGEST_TITLE);
  return { title, body: title === text ? "" : text };
}

function fromSection(heading: string | undefined, tokens: readonly Token[]): Jotting[] {
  const blocks = tokens.filter((token) => !isBlank(token));
  if (blocks.length === 0) return [];
  // Steps belong together.
  if (heading && blocks.some((block) => block.type !== "list" || block.ordered))
    return [{ title: heading, body: textOf(tokens) }];
  // With no heading to hold them together, a paragraph starts a note, and code or a quote belongs to the one before.
  const texts: string[] = [];
  for (const block of blocks) {
    if (block.type === "list" && !block.ordered)
      for (const { text } of (block as Tokens.List).items) texts.push(text.trim());
    else if (block.type === "paragraph" || texts.length === 0) texts.push(block.raw.trim());
    else texts.push(`${texts.pop()}\n\n${block.raw.trimEnd()}`);
  }
  // An item under "Never do these" means the opposite without it.
  const headed = ({ title, body }: Jotting): Jotting => ({ title: heading ? `${heading}: ${title}` : title, body });
  return texts.filter(Boolean).map(untitled).map(headed);
}

/** `isPageTitle` picks out a first heading that only names the page. */
export function readJottings(text: string, isPageTitle = (_heading: string): boolean => false): Jotting[] {
  const sections: { heading?: Tokens.Heading; tokens: Token[] }[] = [{ tokens: [] }];
  for (const token of lexer(text)) {
    if (token.type === "heading") sections.push({ heading: token as Tokens.Heading, tokens: [] });
    else sections.at(-1)?.tokens.push(token);
  }
  // A file's one top heading names the file, and none of its notes.
  const hasOneTop = sections.filter(({ heading }) => heading?.depth === 1).length === 1;
  let above: Tokens.Heading[] = [];
  return sections.flatMap(({ heading, tokens }, at) => {
    above = above.filter(({ depth }) => depth < (heading?.depth ?? 0) && !(hasOneTop && depth === 1));
    if (heading && !isPageTitle(heading.text)) above.push(heading);
    const name = above.map(({ text }) => text.replace(/:$/, "")).join(": ") || undefined;
    // A heading with nothing under it, not even a lesser heading, is a note of one line.
    const isBare = tokens.every(isBlank) && (sections[at + 1]?.heading?.depth ?? 0) <= (heading?.depth ?? 0);
    return name && isBare && heading?.depth !== 1 ? { title: name, body: "" } : fromSection(name, tokens);
  });
}

/** The text before the first heading of a note's rank, and the rest. */
export function splitAtHeading(text: string): [string, string] {
  const tokens = lexer(text);
  const at = tokens.findIndex((token) => token.type === "heading" && token.depth <= 2);
  return at < 0 ? [text, ""] : [textOf(tokens.slice(0, at)), textOf(tokens.slice(at))];
}
