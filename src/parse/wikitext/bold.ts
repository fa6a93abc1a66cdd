import { BOLD, BOLD_END } from './marks.js';

/** MediaWiki's rule: `''Tide'''s` leaves both styles open, so one bold mark was an apostrophe and an italic one. */
function apostropheRun(pieces: string[]): number {
  const runs = pieces.flatMap((run, at) => (at % 2 ? [{ at, length: run.length }] : []));
  const italics = runs.filter(({ length }) => length === 2 || length >= 5);
  const bolds = runs.filter(({ length }) => length >= 3);
  if (italics.length % 2 === 0 || bolds.length % 2 === 0) return -1;
  const candidates = bolds.filter(({ length }) => length === 3);
  return (candidates.find(({ at }) => /\S/.test(pieces[at - 1]?.at(-1) ?? '')) ?? candidates[0])?.at ?? -1;
}

/** Marks the bold spans of one line, and drops its italic marks. */
export function markBold(line: string): string {
  if (!line.includes("''")) return line;
  const pieces = line.split(/('{2,})/);
  const apostrophe = apostropheRun(pieces);
  let bold = false;
  const marked = pieces.map((piece, at) => {
    if (at % 2 === 0) return piece;
    if (at === apostrophe) return "'";
    if (piece.length === 2) return '';
    bold = !bold;
    return (piece.length === 4 || piece.length > 5 ? "'" : '') + (bold ? BOLD : BOLD_END);
  });
  return marked.join('') + (bold ? BOLD_END : '');
}
