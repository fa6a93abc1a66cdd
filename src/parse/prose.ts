import type { Citation, Prose, Sentence } from '../../schemas/prose.js';
import type { Revision } from '../../schemas/revision.js';
import { byIdentity } from '../core/memo.js';
import { relativeDateReader } from '../lang/en/relative-dates.js';
import { englishOnly } from './english-only.js';
import type { RunningText } from './paragraph.js';
import { contentOf } from './parsers.js';
import { splitSentences, type SplitSentence } from './sentences.js';
import { hasMarkup } from './wikitext/page.js';
import { writtenOn } from './written-on.js';

interface Readable extends SplitSentence {
  /** As it stood in the revision that was read last. */
  placed?: Sentence;
}

const SENTENCES: Record<Prose['format'], (body: RunningText) => Readable[]> = {
  text: splitSentences,
  wikitext: byIdentity((body: RunningText) => splitSentences(body).filter(({ text }) => !hasMarkup(text))),
};

function place(sentence: Readable, section: string, paragraph: number, citations: number[]): Sentence {
  const { text, links, bold, incomplete, origins, placed } = sentence;
  const isUnmoved =
    placed?.section === section &&
    placed.paragraph === paragraph &&
    (placed.citations?.length ?? 0) === citations.length &&
    citations.every((number, at) => number === placed.citations?.[at]);
  if (isUnmoved) return placed;
  sentence.placed = { text, section, paragraph, links, bold };
  if (incomplete) sentence.placed.incomplete = true;
  if (origins) sentence.placed.origins = origins;
  if (citations.length) sentence.placed.citations = citations;
  return sentence.placed;
}

/**
 * The prose sentences of a revision, with their links and bold spans, in time linear in its length.
 * Throws `BadMessageError` if templates and links nest too deep.
 *
 * Revisions share what they have in common, so none of it may be changed. A sentence of an unchanged paragraph is the
 * same object as before, unless its section or its numbers have changed. Even then, its `links` are the same list.
 */
export function readProse(revision: Revision): Prose {
  const { subject, subjectAsOf } = revision;
  const format = revision.format === 'wikitext' ? 'wikitext' : 'text';
  const numbers = new Map<Citation, number>();
  const numberOf = (citation: Citation): number =>
    numbers.get(citation) ?? numbers.set(citation, numbers.size).size - 1;
  const sentences: Sentence[] = [];
  const content = contentOf(revision);
  const { paragraphs, unread } = englishOnly(content.paragraphs);
  const day = writtenOn(revision, content.date);
  const datesOf = day ? relativeDateReader(day) : undefined;
  paragraphs.forEach(({ body, section, citations }, paragraph) => {
    const split = SENTENCES[format](body);
    const dates = datesOf?.(split.map(({ text }) => text)) ?? [];
    for (const [n, sentence] of split.entries()) {
      const cited = sentence.notes.map((note) => citations[note]).filter((citation) => !!citation);
      const distinct = cited.length > 1 ? [...new Set(cited)] : cited;
      const placed = place(sentence, section, paragraph, distinct.map(numberOf));
      sentences.push(dates[n]?.length ? { ...placed, relativeDates: dates[n] } : placed);
    }
  });
  return {
    v: 1,
    format,
    ...(subject !== undefined && { subject }),
    ...(subjectAsOf !== undefined && { subjectAsOf }),
    ...(day && { writtenOn: day }),
    sentences,
    ...(unread && { unread }),
    ...(numbers.size > 0 && { citations: [...numbers.keys()] }),
  };
}
