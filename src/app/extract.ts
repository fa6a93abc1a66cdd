import { pack, unpack } from '../../schemas/codec.js';
import type { Fact, PageFact } from '../../schemas/fact.js';
import { Prose } from '../../schemas/prose.js';
import { compareText, displaces, pageKey } from '../core/version.js';
import { compareEvidence } from '../graph/rebuild-facts.js';
import { sortedUnion } from '../core/lists.js';
import type { ParsedPage } from '../graph/page-steps.js';

type Pages = AsyncIterable<ParsedPage> | Iterable<ParsedPage>;

export type FactFinder = (page: ParsedPage) => Promise<readonly PageFact[]>;

/** Each page's newest revision. They are held packed until the last is known. */
export async function* newestPages(pages: Pages): AsyncGenerator<ParsedPage> {
  const newest = new Map<string, Omit<ParsedPage, 'prose'> & { packed?: Buffer }>();
  for await (const { page, version, prose } of pages) {
    const held = newest.get(pageKey(page));
    if (held && !displaces(version, held.version)) continue;
    newest.set(pageKey(page), { page, version, packed: prose && pack(prose) });
  }

  for (const { packed, ...page } of newest.values())
    yield { ...page, prose: packed && unpack(Prose, packed) };
}

/** The facts of each page's newest revision, as `export` would list them. No graph is involved. */
export async function extractPages(pages: Pages, factsOn: FactFinder): Promise<Fact[]> {
  const facts = new Map<string, Fact>();
  for await (const parsed of newestPages(pages)) {
    const { page, version } = parsed;
    for (const { evidence, wikidata, violations, ...named } of await factsOn(parsed)) {
      const fact = facts.get(named.id) ?? { ...named, confidence: 0, wikidata, violations, evidence: [] };
      fact.violations = sortedUnion([fact.violations, violations]);
      if (!named.inferred) delete fact.inferred;
      facts.set(fact.id, fact);
      for (const { sentences, confidence } of evidence) {
        fact.confidence = Math.max(fact.confidence, confidence);
        fact.evidence.push({ ...page, revisionId: version.revisionId, text: sentences[0] ?? '', sentences });
      }
    }
  }
  for (const { evidence } of facts.values()) evidence.sort(compareEvidence);
  return [...facts.values()].sort((a, b) => compareText(a.id, b.id));
}
