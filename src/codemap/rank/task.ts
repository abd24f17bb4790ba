import { damped, type Query } from "../../core/bm25.js";
import { addTo } from "../../core/groups.js";
import { exactTerm, joinTerms } from "../../core/term-hash.js";
import { countTerms, LINE_BREAK, termSequence, WHOLE } from "../../core/terms.js";

/** A task or an issue, split into the signals that point at code. */
export interface Task {
  /** The first line. It is scored apart, so that a long report or a pasted log cannot drown it. */
  title: Query;
  /** All of it. */
  body: Query;
  /** Without blocks of code and output. */
  prose: Query;
  /** Each two words of the prose that follow each other, as one term. */
  phrases: Set<number>;
  /** Words written as code, spelled exactly: camelCase, snake_case, Capitalised, called, dotted or in backticks. */
  identifiers: Query;
  /** Anything that could be a path or a file name, from prose, links and stack traces. */
  paths: string[];
  pathsInTitle: string[];
}

const LONGEST_TASK = 50_000;
/** Issue templates leave their instructions in comments and check lists. */
const TEMPLATE = /<!--[\s\S]*?(?:-->|$(?![\s\S]))|https?:\/\/\S+|^[-*] \[[ xX]\] I\b.*/gm;
const HEADING = /\n[ \t]*(?:#{1,6} .{0,60}|\*\*[^*\n]{0,60}\*\*:?)[ \t]*$/gm;
const CODE = /```[\s\S]*?(?:```|$(?![\s\S]))|\n(?:>>>|\.\.\.| {4}|\t|In \[|Out\[).*/gm;
const CODE_LIKE = /[a-z][A-Z]|[A-Za-z]_[A-Za-z]/;

function pairsIn(text: string): number[] {
  const words = [...termSequence(text)].filter((term) => term !== LINE_BREAK && term < WHOLE);
  return words.slice(1).map((word, at) => joinTerms(words[at] as number, word));
}

/** "parse the headers" also asks for `parseHeaders`. */
function queryOf(text: string): Query {
  const counts = countTerms(text);
  for (const pair of pairsIn(text)) if (!counts.has(pair)) counts.set(pair, 1);
  return damped(counts);
}

function identifiersIn(text: string): Query {
  const identifiers = new Map<number, number>();
  for (const { 0: word, index } of text.matchAll(/[\w$]{3,}/g)) {
    const before = text.slice(Math.max(0, index - 2), index);
    const isName = /^[A-Z][a-z]/.test(word) && /[a-z,] $/.test(before);
    const isCode = CODE_LIKE.test(word) || /[`.:]$/.test(before) || text[index + word.length] === "(";
    if (isName || isCode || word === text) identifiers.set(exactTerm(word), 1);
  }
  return identifiers;
}

function pathsIn(text: string): string[] {
  const words = text.replaceAll("\\", "/").match(/[\w$@./\u00c0-\u1fff\u3040-\ud7ff-]{3,300}/g) ?? [];
  return [...new Set(words.map((word) => word.replace(/\.+$/, "")).filter((word) => /[./]/.test(word)))];
}

export function readTask(text: string): Task {
  const whole = text.trim().slice(0, LONGEST_TASK).replaceAll("\r", "");
  const body = whole.replace(TEMPLATE, " ").trim().replace(HEADING, "\n");
  const prose = body.replace(CODE, " ");
  const title = body.split("\n", 1)[0] ?? "";
  return {
    title: queryOf(title),
    body: queryOf(body),
    prose: queryOf(prose),
    phrases: new Set(pairsIn(prose)),
    identifiers: identifiersIn(body),
    paths: pathsIn(whole),
    pathsInTitle: pathsIn(title),
  };
}

/** `a/b/c`, `b/c`, `c`. */
function endings(path: string): string[] {
  return path.split("/").map((_, skipped, parts) => parts.slice(skipped).join("/"));
}

/** From 0 to 1 for each path: a mention is shared among the files whose paths end most like it. */
export function pathMentions(mentions: readonly string[], paths: readonly string[]): Float64Array {
  const scores = new Float64Array(paths.length);
  if (mentions.length === 0) return scores;
  const names = new Set(mentions.map((mention) => mention.slice(mention.lastIndexOf("/") + 1)));
  const byEnding = new Map<string, number[]>();
  paths.forEach((path, at) => {
    // An import leaves out the extension.
    for (const spelling of [path, path.replace(/(?:\/(?:__init__|index|mod))?\.\w+$/, "")]) {
      if (!names.has(spelling.slice(spelling.lastIndexOf("/") + 1))) continue;
      for (const ending of endings(spelling)) if (/[./]/.test(ending)) addTo(byEnding, ending, at);
    }
  });
  for (const mention of mentions) {
    const files = byEnding.get(endings(mention).find((ending) => byEnding.has(ending)) ?? "") ?? [];
    for (const at of files) scores[at] = Math.max(scores[at] as number, 1 / files.length);
  }
  return scores;
}
