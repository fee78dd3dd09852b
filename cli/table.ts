import stringWidth from "string-width";
import { oneLine } from "./output.ts";

export function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Lays rows out in columns, by their width on a terminal. A row's last cell is free to run on. */
export function table(rows: string[][]): string {
  // Leading spaces are kept: they indent.
  const cells = rows.map((row) => row.map((cell) => /^ */.exec(cell)![0] + oneLine(cell)));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.slice(0, -1).entries())
      widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
  }
  const padded = (cell: string, column: number): string =>
    cell + " ".repeat(Math.max(0, (widths[column] ?? 0) - stringWidth(cell)));
  return cells.map((row) => row.map(padded).join("  ").trimEnd()).join("\n");
}
