import type { Citation, Prose } from '../../schemas/prose.js';
import type { Revision } from '../../schemas/revision.js';
import type { Paragraph } from './paragraph.js';
import { plainParagraphs } from './plain.js';
import { splitSentences } from './sentences.js';
import { hasMarkup, wikitextParagraphs } from './wikitext/blocks.js';

export function paragraphsOf({ format, text, mentions }: Revision): Paragraph[] {
  return format === 'text' ? plainParagraphs(text, mentions ?? []) : wikitextParagraphs(text);
}

/**
 * The prose sentences of a revision, with their links and bold spans, in time linear in its length.
 * Throws `BadMessageError` if templates and links nest deeper than `MAX_NESTING`.
 */
export function readProse(revision: Revision): Prose {
  const { format, subject, subjectAsOf } = revision;
  const numbers = new Map<Citation, number>();
  const numberOf = (citation: Citation): number =>
    numbers.get(citation) ?? numbers.set(citation, numbers.size).size - 1;
  const sentences = paragraphsOf(revision)
    .flatMap(splitSentences)
    .filter(({ text }) => format === 'text' || !hasMarkup(text))
    .map(({ cited, ...sentence }) =>
      cited ? { ...sentence, citations: [...new Set(cited.map(numberOf))] } : sentence,
    );
  return {
    v: 1,
    format,
    ...(subject !== undefined && { subject }),
    ...(subjectAsOf !== undefined && { subjectAsOf }),
    sentences,
    ...(numbers.size > 0 && { citations: [...numbers.keys()] }),
  };
}
