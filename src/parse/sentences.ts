import type { Sentence } from '../../schemas/prose.js';
import { sentenceStarts } from '../lang/en/boundaries.js';
import type { RunningText } from './paragraph.js';
import type { Span } from '../core/span.js';

/** Text that runs on past this length without an end is cut at its next space, or at twice the length. */
export const MAX_SENTENCE_LENGTH = 2000;

/** Brackets this short hold an aside, such as "(b. Orla, 1950)", and no sentence ends within them. */
const ASIDE = /\([^()]{1,120}\)/g;

/** What a sentence is wherever its paragraph stands. */
export interface SplitSentence extends Pick<Sentence, 'text' | 'links' | 'bold' | 'origins'> {
  incomplete: boolean;
  /** By their numbers in its paragraph. */
  notes: number[];
}

function sentenceSpans({ text, links, bold }: RunningText): Span[] {
  const unbreakable = new Uint8Array(text.length + 1);
  const asides = [...text.matchAll(ASIDE)].map(({ 0: aside, index }) => ({
    start: index,
    end: index + aside.length,
  }));
  for (const spans of [links, asides, bold.filter(({ start, end }) => end - start < 80)]) {
    let covered = 0;
    for (const { start, end } of spans) {
      unbreakable.fill(1, Math.max(start + 1, covered), end);
      covered = Math.max(covered, end);
    }
  }
  const spans: Span[] = [];
  let start = 0;
  const cutAt = (next: number): void => {
    spans.push({ start, end: text[next - 1] === ' ' ? next - 1 : next });
    start = text[next] === ' ' ? next + 1 : next;
  };
  for (const next of [...sentenceStarts(text), text.length]) {
    if (unbreakable[next] || next <= start) continue;
    for (let at = start + MAX_SENTENCE_LENGTH; at < next - 1; at++) {
      const isOverdue = at - start >= 2 * MAX_SENTENCE_LENGTH && text.codePointAt(at)! <= 0xffff;
      if (!isOverdue && (text[at] !== ' ' || unbreakable[at + 1])) continue;
      cutAt(at + 1);
      at += MAX_SENTENCE_LENGTH;
    }
    cutAt(next);
  }
  return spans;
}

/** Hands out sorted spans to successive sentences, in each sentence's own offsets. */
function spanCutter<T extends Span>(spans: T[]): (sentence: Span) => T[] {
  let first = 0;
  return ({ start, end }) => {
    const within: T[] = [];
    for (let span = spans[first]; span && span.start < end; span = spans[++first]) {
      within.push({
        ...span,
        start: Math.max(span.start, start) - start,
        end: Math.min(span.end, end) - start,
      });
      if (span.end > end) break;
    }
    return within.filter((span) => span.start < span.end);
  };
}

function runsOf(origins: number[]): Sentence['origins'] {
  return [...origins.entries()].filter(([position, origin]) => origins[position - 1] !== origin - 1);
}

export function splitSentences(body: RunningText): SplitSentence[] {
  const linksOf = spanCutter(body.links);
  const boldOf = spanCutter(body.bold);
  const gapsOf = spanCutter(body.gaps.map((gap) => ({ start: gap, end: gap + 1 })));
  const notesOf = spanCutter(body.notes.map(({ at, number }) => ({ start: at, end: at + 1, number })));
  return sentenceSpans(body)
    .map((span) => ({
      text: body.text.slice(span.start, span.end),
      links: linksOf(span),
      bold: boldOf(span),
      ...(body.origins && { origins: runsOf(body.origins.slice(span.start, span.end)) }),
      incomplete: gapsOf(span).some((gap) => gap.start > 0),
      notes: notesOf(span).map(({ number }) => number),
    }))
    .filter(({ text, links }) => links.length > 0 || /[\p{L}\p{N}]/u.test(text));
}
