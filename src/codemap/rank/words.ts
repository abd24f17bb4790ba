// The words of a file that a task is matched against, laid out to be stored and searched without decoding.
import { exactTerm } from "../../core/term-hash.js";
import { bagOf, type TermBag, termBag } from "../../core/terms.js";
import type { Definition } from "../read/definitions.js";
import { hasGeneratedHeader, isMinified } from "../roles.js";

export interface Words {
  content: TermBag;
  /** The words in the names that it defines. */
  names: TermBag;
  /** Those names as they are spelled, with TOP_LEVEL for a count where they are no members. */
  symbols: TermBag;
}

export const TOP_LEVEL = 2;

/** `Queue.push` is called by its last part. */
export function symbolOf({ name }: Definition): number {
  return exactTerm(name.slice(name.lastIndexOf(".") + 1));
}

export function packWords(text: string, definitions: readonly Definition[]): Uint32Array {
  const spelled = new Map<number, number>();
  for (const definition of definitions) {
    const symbol = symbolOf(definition);
    const isTopLevel = definition.parent === undefined && !definition.name.includes(".");
    spelled.set(symbol, isTopLevel ? TOP_LEVEL : (spelled.get(symbol) ?? 1));
  }
  const content = termBag(hasGeneratedHeader(text) || isMinified(text) ? "" : text);
  const names = termBag(definitions.map(({ name }) => name).join(" "));
  const symbols = bagOf(spelled);
  const [namesAt, symbolsAt] = [2 + content.length, 2 + content.length + names.length];
  const packed = new Uint32Array(symbolsAt + symbols.length);
  packed.set([namesAt, symbolsAt]);
  packed.set(content, 2);
  packed.set(names, namesAt);
  packed.set(symbols, symbolsAt);
  return packed;
}

export function unpackWords(packed: Uint32Array): Words {
  return {
    content: packed.subarray(2, packed[0]),
    names: packed.subarray(packed[0], packed[1]),
    symbols: packed.subarray(packed[1]),
  };
}
