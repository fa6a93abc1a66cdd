import type { Kind } from '../../schemas/encoder.js';
import type { Mention } from '../core/document.js';
import { rowOf, type Matrix, type PieceSpan } from '../core/encoder.js';
import { best, chancesAgainstNone } from '../core/odds.js';
import { at, sum } from '../core/lists.js';
import type { EncoderInput, LinkSpan } from './input.js';

export interface FoundMention extends PieceSpan, Pick<Mention, 'kind' | 'kinds'> {
  source: 'title' | 'link' | 'date' | 'encoder';
  target?: LinkSpan['target'];
}

/** In words. */
const LONGEST_MENTION = 14;
/** Below even odds: a mention that is missed loses its facts, and a false one seldom gains any. */
const LEAST_CHANCE = 0.3;
/** A kind with less of a mention's chance is left out, which halves what a page takes to store and to send. */
const NEGLIGIBLE = 1e-3;
const UNNAMED: readonly Kind[] = ['time', 'quantity', 'reference'];

/** The spans for the encoder to score: the links, and then every run of a few words. */
export function spansOf({ links, paragraphs }: EncoderInput): PieceSpan[] {
  const spans: PieceSpan[] = [...links];
  for (const words of paragraphs)
    words.forEach(({ first }, n) => {
      for (const { last } of words.slice(n, n + LONGEST_MENTION)) spans.push({ first, last });
    });
  return spans;
}

const apart = (a: PieceSpan, b: PieceSpan): boolean => a.last < b.first || b.last < a.first;
const isWithin = (inner: PieceSpan, outer: PieceSpan): boolean =>
  outer.first <= inner.first && inner.last <= outer.last;

/** As "Governor of Ohio" holds Ohio. */
function holds(outer: FoundMention, inner: FoundMention): boolean {
  return outer.kind === 'role' && inner.kind !== 'role' && isWithin(inner, outer) && !isWithin(outer, inner);
}

function scored(span: PieceSpan, source: FoundMention['source'], chances: [Kind, number][]): FoundMention {
  const total = sum(chances.map(([, chance]) => chance));
  const kinds = Object.fromEntries(
    chances.flatMap(([kind, chance]) => (chance > NEGLIGIBLE * total ? [[kind, chance / total]] : [])),
  );
  return { ...span, source, kinds, kind: best(chances, ([, chance]) => chance)?.[0] ?? 'other' };
}

function hasAbove({ data, columns }: Matrix, row: number, least: number): boolean {
  for (let i = row * columns; i < (row + 1) * columns; i++) if (data[i]! >= least) return true;
  return false;
}

/** A window's mentions, in order. Links outrank the encoder, and a date's spelling says where it starts and ends. */
export function findMentions(
  input: EncoderInput,
  spans: readonly PieceSpan[],
  logits: Matrix,
  kinds: readonly Kind[],
): FoundMention[] {
  const chancesAt = (row: number): [Kind, number][] =>
    chancesAgainstNone([...rowOf(logits, row)]).map((chance, column) => [at(kinds, column), chance]);
  const isDate = (span: PieceSpan): boolean => input.dates.some((date) => isWithin(span, date));
  const links = input.links.flatMap((span, row) =>
    isDate(span)
      ? []
      : [
          scored(
            span,
            'link',
            chancesAt(row).filter(([kind]) => !UNNAMED.includes(kind)),
          ),
        ],
  );

  const likely: { mention: FoundMention; chance: number }[] = [];
  // No span can pass unless one of its kinds has this much, which spares working out the chances of thousands.
  const leastLogit = Math.log(LEAST_CHANCE / kinds.length);
  for (let row = input.links.length; row < spans.length; row++) {
    if (!hasAbove(logits, row, leastLogit)) continue;
    const chances = chancesAt(row);
    const [mention, chance] = [
      scored(at(spans, row), 'encoder', chances),
      sum(chances.map(([, one]) => one)),
    ];
    const isOnDate = UNNAMED.includes(mention.kind) && input.dates.some((date) => !apart(date, mention));
    const isCount = mention.kind === 'quantity' && isDate(mention) && chance > 1 - LEAST_CHANCE;
    if (chance >= LEAST_CHANCE && (isCount || !isOnDate)) likely.push({ mention, chance });
  }
  likely.sort((a, b) => b.chance - a.chance);

  const dates = input.dates.map((span) => scored(span, 'date', [['time', 1]]));
  const found: FoundMention[] = input.title
    ? [{ ...input.title, source: 'title', kind: 'other', kinds: {} }]
    : [];
  for (const mention of [...links, ...likely.map(({ mention }) => mention), ...dates])
    if (found.every((other) => apart(mention, other) || holds(mention, other) || holds(other, mention)))
      found.push(mention);
  return found.sort((a, b) => a.first - b.first || b.last - a.last);
}
