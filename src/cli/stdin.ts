import { LhError } from "../core/errors.js";

/** What was piped in. A terminal gives nothing, since no command asks for text there. */
export async function pipedText(most: number): Promise<string> {
  let text = "";
  for await (const chunk of process.stdin.isTTY ? [] : process.stdin.setEncoding("utf8")) {
    text += chunk;
    if (text.length > most) throw new LhError("usage", `stdin has over ${most} characters`, "Give less at a time");
  }
  return text.replace(/^\uFEFF/, "");
}
