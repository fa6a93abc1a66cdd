export const code = (text: unknown): string => `\`${String(text)}\``;

const row = (cells: string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

/** One block, or none if there are no rows. */
export const table = (head: string[], rows: string[][]): string[] =>
  rows.length ? [[head, head.map(() => '---'), ...rows].map(row).join('\n')] : [];
