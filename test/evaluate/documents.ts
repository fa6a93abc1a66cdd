import type { Parsed } from '../../src/core/document.js';
import { en } from '../../src/lang/en/index.js';
import { clustersOf } from '../../src/link/clusters.js';
import { link } from '../../src/link/things.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/core/ports/knowledge-base.js';
import { encoded, type Scored } from '../support/documents.js';

/** A linked document with the given mentions and scores, as `encoded` marks them. */
export function linked(marked: string[], scored: Scored[] = [], title?: string) {
  const document = encoded(marked, scored, title);
  return link({ ...document, clusters: clustersOf(document.mentions, en) }, EMPTY_KNOWLEDGE_BASE, en);
}

/** Takes each date for a time, and each run of capitalised words after a sentence's first word for a place. */
export function readCapitals({ page, prose }: Parsed) {
  const marked = prose.sentences.map(({ text }) =>
    text
      .replace(/(?:\d+ \w+ )?\d{4}/g, '{t $&}')
      .replace(/(?<=(?:in|left|from|with a) )[A-Z]\w+(?: of [A-Z]\w+)?/g, '{l $&}'),
  );
  return linked(marked, [], page.title);
}
