import { clearScreenDown, moveCursor } from "node:readline";

const CLEAR_REST_OF_ROW = "\x1b[K";

/** Makes the function that replaces the rows it last drew. A `lasting` line goes above them, and stays. */
export function redrawer(terminal: NodeJS.WriteStream): (rows: readonly string[], lasting?: string) => void {
  let drawn = 0;
  return (rows, lasting) => {
    moveCursor(terminal, 0, -drawn);
    // A row that wrapped or scrolled away could not be taken back.
    const fitting = rows
      .slice(0, Math.max(1, (terminal.rows || 24) - 2))
      .map((row) => row.slice(0, (terminal.columns || 80) - 1));
    drawn = fitting.length;
    // Row by row: tmux copies a screen that is cleared from its top into the scrollback.
    for (const row of [...(lasting === undefined ? [] : [lasting]), ...fitting])
      terminal.write(`${row}${CLEAR_REST_OF_ROW}\n`);
    clearScreenDown(terminal);
  };
}
