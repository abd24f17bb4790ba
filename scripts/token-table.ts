import { writeFileSync } from "node:fs";
import { join } from "node:path";
import o200k from "js-tiktoken/ranks/o200k_base";
import { encodeTokenTable, TOKEN_TABLE_FILE } from "../src/core/token-table.js";

/** js-tiktoken ships lines of a marker, the first rank, then base64 tokens in rank order. */
function o200kTokens(): Buffer[] {
  const tokens: Buffer[] = [];
  for (const line of o200k.bpe_ranks.split("\n").filter(Boolean)) {
    const [, firstRank, ...spellings] = line.split(" ");
    spellings.forEach((spelling, at) => {
      tokens[Number(firstRank) + at] = Buffer.from(spelling, "base64");
    });
  }
  return tokens;
}

export function writeTokenTable(): void {
  writeFileSync(join("dist", TOKEN_TABLE_FILE), encodeTokenTable(o200kTokens(), o200k.pat_str));
}
