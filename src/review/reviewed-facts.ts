import type { PageFact } from '../../schemas/fact.js';
import type { PageRef } from '../../schemas/version.js';
import { wikidataStatus } from '../facts/agreement.js';
import { valueKey } from '../facts/identity.js';
import { compareText, pageKey } from '../facts/version.js';
import { storableId, storableText } from '../graph/storable.js';
import type { LinkedPage } from '../linking/linked-page.js';
import { recallFacts, type KeptFact } from './recalled-facts.js';
import type { ReviewPorts } from './review.js';

interface ReadPage {
  page: PageRef;
  linked: LinkedPage;
}

/** The accepted facts that the model no longer finds, where the sentences that a reviewer read still stand. */
async function keptFacts(
  { graph, verdicts }: ReviewPorts,
  { page, linked }: ReadPage,
  found: readonly PageFact[],
): Promise<PageFact[]> {
  const key = storableId(pageKey(page));
  const lost = verdicts.acceptedOn(key).filter(({ fact }) => !found.some(({ id }) => id === fact));
  if (!lost.length) return [];
  const mentioned = new Map(
    linked.sentences.map(({ text, mentions }) => [
      storableText(text),
      mentions.map(({ value }) => valueKey(value)),
    ]),
  );
  const stillStated = (fact: KeptFact): PageFact[] => {
    const { id, subject, property, propertyLabel, value, qualifiers, wikidata } = fact;
    // An edit may change where a link leads, and leave its words.
    const things = [value, ...qualifiers.map(({ value }) => value)]
      .filter(({ type }) => type === 'entity')
      .map(valueKey);
    const stands = (sentences: string[]): boolean =>
      sentences.length > 0 &&
      sentences.every((text) => mentioned.has(text)) &&
      things.every((thing) => sentences.some((text) => mentioned.get(text)?.includes(thing)));
    const evidence = fact.evidence.filter(({ sentences }) => stands(sentences));
    const statements = linked.entities.get(subject.id)?.statements;
    const now = statements ? wikidataStatus(fact, statements, wikidata === 'conflicts') : wikidata;
    return evidence.length
      ? [{ id, subject, property, propertyLabel, value, qualifiers, wikidata: now, violations: [], evidence }]
      : [];
  };
  const kept = (await graph.facts(lost.map(({ fact }) => fact))).flatMap((fact) => {
    const evidence = fact.evidence
      .filter((one) => one.page === key)
      .map(({ sentences, confidence, marks }) => ({ sentences, confidence, marks }));
    return stillStated({ ...fact, evidence });
  });
  const forgotten = lost.filter(({ fact }) => !kept.some(({ id }) => id === fact));
  return [...kept, ...(forgotten.length ? recallFacts(forgotten, key, linked).flatMap(stillStated) : [])];
}

/** A page's facts with their verdicts as of the last `catchUp`, which outlast the model that found them. */
export async function reviewedFacts(
  ports: ReviewPorts,
  page: ReadPage,
  found: readonly PageFact[],
): Promise<PageFact[]> {
  return [...found, ...(await keptFacts(ports, page, found))]
    .map((fact) => {
      const verdict = ports.verdicts.of(fact);
      return verdict ? { ...fact, verdict } : fact;
    })
    .sort((a, b) => compareText(a.id, b.id));
}
