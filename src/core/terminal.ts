import { clearScreenDown, moveCursor } from "node:readline";

/** Makes the function that replaces the rows it last drew. A `lasting` line goes above them, and stays. */
export function redrawer(terminal: NodeJS.WriteStream): (rows: readonly string[], lasting?: string) => void {
  let drawn = 0;
  return (rows, lasting) => {
    moveCursor(terminal, 0, -drawn);
    clearScreenDown(terminal);
    // A row that wrapped or scrolled away could not be taken back.
    const fitting = rows
      .slice(0, Math.max(1, (terminal.rows || 24) - 2))
      .map((row) => row.slice(0, (terminal.columns || 80) - 1));
    drawn = fitting.length;
    terminal.write([...(lasting === undefined ? [] : [lasting]), ...fitting].map((row) => `${row}\n`).join(""));
  };
}
