import { setTimeout as sleep } from "node:timers/promises";
import type { Display } from "./display.js";
import { HostOutage } from "./worker.js";

const FIRST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 5 * 60_000;
/** A refused key or request is unlikely to mend itself, but a proxy's passing fault can look the same. */
const TRIES_WHEN_REFUSED = 3;

/** Does `work` again for as long as its host cannot reach the model, waiting twice as long each time. */
export async function despiteOutages<T>(work: () => Promise<T>, minutes: number, display: Display): Promise<T> {
  for (let [tries, waited] = [1, 0]; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof HostOutage)) throw error;
      const wait = Math.min(FIRST_WAIT_MS * 2 ** (tries - 1), LONGEST_WAIT_MS);
      waited += wait;
      if (waited > minutes * 60_000 || (!error.outage.passes && tries >= TRIES_WHEN_REFUSED)) throw error;
      display.say(`${error.message}. Trying again in ${wait / 1000} s`);
      await sleep(wait);
    }
  }
}
