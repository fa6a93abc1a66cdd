import type { Citation, Prose } from '../../../schemas/prose.js';
import { storableId, storableText } from '../storable.js';
import { pageKey } from '../../core/version.js';
import type { GraphBrowser, StoredPage } from '../../core/ports/graph.js';

export interface EvidenceCitation extends Citation {
  /** It follows a later sentence of the paragraph, as the source of a whole passage does. */
  later?: true;
}

export async function pagesByKey(
  graph: GraphBrowser,
  keys: Iterable<string>,
): Promise<Map<string, StoredPage>> {
  const pages = await graph.pages([...new Set(keys)]);
  return new Map(pages.map((stored) => [storableId(pageKey(stored.page)), stored]));
}

/** The references that follow each of these sentences, or else the next one in its paragraph that has any. */
export function citationsOf(
  { sentences, citations = [] }: Prose,
  texts: readonly string[],
): EvidenceCitation[] {
  const cited = new Map<number, EvidenceCitation>();
  for (const text of texts) {
    const own = sentences.findIndex((sentence) => storableText(sentence.text) === text);
    let i = own;
    while (
      sentences[i] &&
      !sentences[i]?.citations &&
      sentences[i + 1]?.paragraph === sentences[own]?.paragraph
    )
      i++;
    for (const number of sentences[i]?.citations ?? []) {
      const citation = citations[number];
      if (citation && (i === own || !cited.has(number)))
        cited.set(number, { ...citation, ...(i > own && { later: true }) });
    }
  }
  return [...cited.values()];
}
