import { commandFor } from "./format.js";
import { linter } from "./linter.js";

const ERROR = /^(?:(\S.*?)(?:\((\d+),\d+\): |:(\d+):\d+ - ))?error (TS\d+): (.*)/;
// Broken options stop the compiler before it looks at any types.
const BAD_OPTIONS = /^TS(?:5\d{3}|6053|2688|18003)$/;
// So does broken syntax. Those codes are mixed with the checker's own, of which the usual ones are left out here.
const SYNTAX = /^TS(?:1\d{3}|17\d{3}|8\d{3}|18\d{3}|2427|2457|2657|2754|2809|2819)$/;
const FROM_THE_CHECKER =
  /^TS(?:1(?:064|117|192|20[2358]|238|24[01]|259|272|294|308|323|34[35]|36[12]|37[158]|47[09]|48[45])|17004|180(?:04|4[6-9]|50))$/;

export const tsc = linter({
  name: "tsc",
  command: commandFor("(?:vue-)?tsc|tsgo"),
  parser: (tally) => (text) => {
    const [, file = "", plainLine, prettyLine, rule, message = ""] =
      (text.includes("error TS") && ERROR.exec(text)) || [];
    if (rule === undefined) return;
    tally.add({ file, line: Number(plainLine ?? prettyLine) || undefined, rule, message });
    if (file === "" || BAD_OPTIONS.test(rule) || (SYNTAX.test(rule) && !FROM_THE_CHECKER.test(rule)))
      tally.doubt(`tsc checks no types after ${rule}`);
  },
});
