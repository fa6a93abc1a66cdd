import { byValue } from '../memo.js';
import { findQuantities } from '../text/quantities.js';
import type { Span } from '../text/span.js';
import { findTimes } from '../text/times.js';
import { gapsBetween, splitWords, type Word } from '../text/words.js';
import type { Mention } from './linked-page.js';

/** What a sentence shows by itself, whatever the rest of its page and the knowledge base say. */
export interface Scan {
  text: string;
  /** For each link, whether it stands as a mention. */
  standing: boolean[];
  times: Mention[];
  quantities: Mention[];
  /** The words between the links and the dates. */
  gaps: Word[][];
}

/** In text order. Of spans that overlap, the one listed first stays. */
export function withoutOverlaps<T extends Span>(text: string, spans: readonly T[]): T[] {
  const taken = new Uint8Array(text.length);
  const isFree = ({ start, end }: Span): boolean => {
    for (let i = start; i < end; i++) if (taken[i]) return false;
    return start < end;
  };
  return spans
    .filter((span) => isFree(span) && taken.fill(1, span.start, span.end))
    .sort((a, b) => a.start - b.start);
}

export const scanOf = byValue((text: string, places: [start: number, end: number][]): Scan => {
  const [links, times] = [places.map(([start, end]) => ({ start, end })), findTimes(text)];
  // A date keeps a link that lies within it (the year of an election); a longer link keeps its date.
  const dated = new Uint8Array(text.length);
  for (const { start, end } of times) dated.fill(1, start, end);
  const standing = links.map(({ start, end }) => dated.subarray(start, end).includes(0));
  const marked = withoutOverlaps(text, [...links.filter((_, i) => standing[i]), ...times]);
  const gaps = gapsBetween(marked, text.length).map((gap) => splitWords(text, gap));
  return { text, standing, times, quantities: findQuantities(text), gaps };
});
