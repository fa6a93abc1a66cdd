import type { Prose } from '../../schemas/prose.js';
import type { Revision } from '../../schemas/revision.js';
import { plainParagraphs } from './plain.js';
import { splitSentences } from './sentences.js';
import { hasMarkup, wikitextParagraphs } from './wikitext/blocks.js';

/**
 * The prose sentences of a revision, with their links and bold spans, in time linear in its length.
 * Throws `BadMessageError` if templates and links nest deeper than `MAX_NESTING`.
 */
export function readProse({ format, text, subject, subjectAsOf, mentions }: Revision): Prose {
  const sentences =
    format === 'text'
      ? plainParagraphs(text, mentions ?? []).flatMap(splitSentences)
      : wikitextParagraphs(text)
          .flatMap(splitSentences)
          .filter((sentence) => !hasMarkup(sentence.text));
  return {
    v: 1,
    format,
    ...(subject !== undefined && { subject }),
    ...(subjectAsOf !== undefined && { subjectAsOf }),
    sentences,
  };
}
