import type { PageFact } from '../../../schemas/fact.js';
import { TITLE, type Document } from '../../core/document.js';
import { wikidataStatus } from '../../core/agreement.js';
import { isLocal, valueKey } from '../../core/identity.js';
import { at } from '../../core/lists.js';
import { traced } from '../../core/marks.js';
import type { KnowledgeBase } from '../../core/ports/knowledge-base.js';
import { propertyOf } from '../../core/relations.js';
import { compareText, pageKey } from '../../core/version.js';
import { asNamedIn } from '../joins/named-in.js';
import { storableId, storableText } from '../storable.js';
import { addedFacts } from './added-facts.js';
import { recallFacts, sentencesOf, type KeptFact } from './recalled-facts.js';
import type { ReviewPorts } from './review.js';

type Ports = ReviewPorts & { kb?: KnowledgeBase };

/** The accepted facts that the model no longer finds, where the sentences that a reviewer read still stand. */
async function keptFacts(
  { graph, verdicts, kb }: Ports,
  document: Document,
  found: readonly PageFact[],
): Promise<PageFact[]> {
  const key = storableId(pageKey(document.page));
  const foundIds = new Set(found.map(({ id }) => id));
  const lost = verdicts.acceptedOn(key).filter(({ fact }) => !foundIds.has(fact));
  if (!lost.length) return [];
  const all = sentencesOf(document);
  const items = new Map([...document.things.values()].map(({ value, item }) => [valueKey(value), item]));
  const mentioned = new Map(
    all.map(({ text, mentions }) => [storableText(text), mentions.map(({ value }) => valueKey(value))]),
  );
  const placed = new Map(document.prose.sentences.map((sentence) => [storableText(sentence.text), sentence]));
  const titled = [...document.things].find(([{ sentence }]) => sentence === TITLE)?.[1].value;
  const stillStated = (fact: KeptFact): PageFact[] => {
    const { id, subject, property, propertyLabel, value, qualifiers, wikidata, inferred } = fact;
    // An edit may change where a link leads, and leave its words.
    const things = [value, ...qualifiers.map(({ value }) => value)]
      .filter(({ type }) => type === 'entity')
      .map(valueKey)
      .filter((thing) => !titled || thing !== valueKey(titled));
    // Its subject may stand in an earlier sentence, and another model may give a local one another name.
    if (!isLocal(subject.id) && !items.has(subject.id)) return [];
    const stands = (sentences: string[]): boolean =>
      sentences.length > 0 &&
      sentences.every((text) => mentioned.has(text)) &&
      things.every((thing) => sentences.some((text) => mentioned.get(text)?.includes(thing)));
    // An edit may have moved the sentences.
    const evidence = fact.evidence
      .filter(({ sentences }) => stands(sentences))
      .map((one) => ({
        ...one,
        marks: one.marks?.map((mark) => traced(mark, placed.get(at(one.sentences, mark.sentence)))),
      }));
    const statements = items.get(subject.id)?.statements;
    const stated = { ...fact, property: propertyOf(kb ?? {}, property) };
    const now = statements ? wikidataStatus(stated, statements, wikidata === 'conflicts') : wikidata;
    return evidence.length
      ? [
          {
            id,
            subject,
            property,
            propertyLabel,
            value,
            qualifiers,
            wikidata: now,
            ...(inferred && { inferred }),
            violations: [],
            evidence,
          },
        ]
      : [];
  };
  const kept = (await graph.facts(lost.map(({ fact }) => fact))).flatMap((fact) => {
    const own = fact.evidence.filter((one) => one.page === key);
    const evidence = own.map(({ sentences, confidence, marks }) => ({ sentences, confidence, marks }));
    return stillStated({ ...fact, inferred: own.every(({ inferred }) => inferred) || undefined, evidence });
  });
  const forgotten = lost.filter(({ fact }) => !kept.some(({ id }) => id === fact));
  return [...kept, ...(forgotten.length ? recallFacts(forgotten, key, document).flatMap(stillStated) : [])];
}

/** Where the model found an added fact too, its other evidence stays. */
function withAdded(found: readonly PageFact[], added: readonly PageFact[]): PageFact[] {
  const facts = new Map(found.map((fact) => [fact.id, fact]));
  for (const fact of added) {
    const twin = facts.get(fact.id);
    const others = (twin?.inferred ? [] : (twin?.evidence ?? [])).filter(
      ({ sentences }) => sentences[0] !== fact.evidence[0]?.sentences[0],
    );
    facts.set(fact.id, {
      ...fact,
      violations: twin?.violations ?? [],
      evidence: [...fact.evidence, ...others],
    });
  }
  return added.length ? [...facts.values()] : [...found];
}

/** A page's facts with their verdicts as of the last `catchUp`, which outlast the model that found them. */
export async function reviewedFacts(
  ports: Ports,
  document: Document,
  found: readonly PageFact[],
): Promise<PageFact[]> {
  const added = addedFacts(document, ports.verdicts, ports.kb);
  const stated = withAdded(found, added);
  return asNamedIn(document, [...stated, ...(await keptFacts(ports, document, stated))])
    .map((fact) => {
      const verdict = ports.verdicts.of(fact);
      return verdict ? { ...fact, verdict } : fact;
    })
    .sort((a, b) => compareText(a.id, b.id));
}
