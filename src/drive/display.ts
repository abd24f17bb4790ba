// What a drive shows while it works: a line for each thing that has happened and, on a terminal, what is under way.
import { redrawer } from "../core/terminal.js";
import { oneLine } from "../core/text.js";

export interface Display {
  say(line: string): void;
  /** Shows a step as under way, until the function that it returns is called. */
  begin(label: string): () => void;
}

const REDRAW_MS = 1000;

function plainDisplay(say: (line: string) => void): Display {
  return { say, begin: () => () => {} };
}

function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function liveDisplay(terminal: NodeJS.WriteStream): Display {
  const underWay = new Set<{ label: string; since: number }>();
  const redraw = redrawer(terminal);
  const draw = (line?: string): void =>
    redraw(
      [...underWay].map(({ label, since }) => oneLine(`▸ ${clock(Date.now() - since)} ${label}`)),
      line,
    );
  setInterval(() => underWay.size > 0 && draw(), REDRAW_MS).unref();
  return {
    say: draw,
    begin(label) {
      const step = { label, since: Date.now() };
      underWay.add(step);
      draw();
      return () => {
        underWay.delete(step);
        draw();
      };
    },
  };
}

/** `say` takes the lines where there is no terminal to draw on. */
export function openDisplay(say: (line: string) => void): Display {
  return process.stderr.isTTY && process.env.TERM !== "dumb" ? liveDisplay(process.stderr) : plainDisplay(say);
}
