import { secretIn } from "../../src/core/secrets.js";
import { FILES, read } from "./files.js";

export function secretFaults(): string[] {
  return FILES.filter((path) => secretIn(read(path))).map((path) => `${path} seems to hold a secret`);
}
