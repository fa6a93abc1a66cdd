import { Memo } from '../../core/memo.js';
import { type Block, readBlocks } from './blocks.js';
import { type Footnote, Footnotes } from './footnotes.js';
import { expand } from './expand.js';
import { Library, MAX_LIBRARY_CALLS } from './library.js';
import { Links } from './links.js';
import { MAX_CITATIONS, stripMarks } from './marks.js';
import { stripTags } from './tags.js';

/** A stretch of a page between blank lines that no markup crosses, so it reads the same wherever it stands. */
interface Piece {
  blocks: Block[];
  footnotes: Footnote[];
  libraryCalls: number;
}

/** Undefined if markup is still open at its end, unless that is the end of the page. */
function readPiece(wikitext: string, endsPage: boolean): Piece | undefined {
  const [links, footnotes, library] = [new Links(), new Footnotes(), new Library()];
  const stripped = stripTags(stripMarks(wikitext), footnotes);
  if (stripped.isOpen && !endsPage) return undefined;
  const expanded = expand(footnotes.markShortOnes(stripped.text), links, library);
  if (expanded.isOpen && !endsPage) return undefined;
  const blocks = readBlocks(expanded.text, links.titles);
  return { blocks, footnotes: footnotes.all, libraryCalls: library.calls };
}

const [inner, last] = [new Memo<Piece | undefined>(), new Memo<Piece | undefined>()];
const innerPiece = (wikitext: string): Piece | undefined =>
  inner.get(wikitext, (text) => readPiece(text, false));
const lastPiece = (wikitext: string): Piece => last.get(wikitext, (text) => readPiece(text, true))!;

/** A page in pieces, of which only those that were not seen lately are read. */
export function readPieces(wikitext: string): Piece[] {
  const pieces: Piece[] = [];
  let [start, length, footnotes, libraryCalls] = [0, 0, 0, 0];
  while (start < wikitext.length) {
    // An open piece is tried again at twice its length, which keeps the time linear.
    const end = wikitext.indexOf('\n\n', start + 2 * length) + 1 || wikitext.length;
    const piece = (end < wikitext.length ? innerPiece : lastPiece)(wikitext.slice(start, end));
    length = piece ? 0 : end - start;
    if (!piece) continue;
    footnotes += piece.footnotes.length;
    libraryCalls += piece.libraryCalls;
    // These limits are the whole page's.
    if (footnotes > MAX_CITATIONS || libraryCalls >= MAX_LIBRARY_CALLS) return [lastPiece(wikitext)];
    pieces.push(piece);
    start = end;
  }
  return pieces;
}
