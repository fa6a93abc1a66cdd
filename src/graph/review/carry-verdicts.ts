import { uniqWith } from 'es-toolkit/array/uniqWith';
import { EntityKind, type Value } from '../../../schemas/value.js';
import type { Addition, VerdictMessage } from '../../../schemas/verdict.js';
import type { Document } from '../../core/document.js';
import { digest, factId, isLocal } from '../../core/identity.js';
import { sortedUnion } from '../../core/lists.js';
import { pageBoundId, sharedId } from '../../core/local-ids.js';
import type { FactRecord } from '../../core/ports/graph.js';
import { isName } from '../../link/clusters.js';
import { same } from '../changes.js';
import { entitiesIn, type Named } from '../joins/entity-values.js';
import { pageNodeId } from '../page-nodes.js';
import { addedFact } from './added-facts.js';
import { amend } from './amend.js';
import { verdictOn, type ReviewPorts } from './review.js';
import { hashed, hashOfValue, rehashed } from './verdicts.js';

/** The hash of each thing's id, by that of each local id that the thing may have had. `stored` tells of some more. */
function successors({ page, things }: Document, stored: Named[]): Map<string, string> {
  const entities = [...new Set(things.values())].flatMap(({ value, mentions }) =>
    value.type === 'entity' ? [{ ...value, mentions }] : [],
  );
  // A label outranks another thing's alias, and so comes later.
  const byName = new Map([
    ...entities.flatMap(({ id, mentions }) => mentions.filter(isName).map(({ text }) => [text, id] as const)),
    ...entities.map(({ id, label = id }) => [label, id] as const),
  ]);
  const hashes = new Map<string, string>();
  for (const [name, id] of byName) {
    const formerIds = [
      pageBoundId(page, name),
      ...EntityKind.options.map((kind) => sharedId(page.source, kind, name)),
      ...stored.filter((one) => one.label === name && isLocal(one.id)).map((one) => one.id),
    ];
    for (const former of formerIds) hashes.set(digest(former), digest(id));
  }
  for (const { id } of entities) hashes.delete(digest(id));
  return hashes;
}

/** A hash that no fact has serves as well, since a fact also takes the verdict on the same triple and qualifiers. */
function idOf(given: VerdictMessage, known: Value[]): string {
  const byHash = new Map(known.map((value) => [hashOfValue(value), value]));
  const [subject, value] = [byHash.get(given.subject), byHash.get(given.value)];
  const qualifiers = given.qualifiers.flatMap(({ property, value: hash }) => {
    const value = byHash.get(hash);
    return value ? [{ property, value }] : [];
  });
  return subject?.type === 'entity' && value && qualifiers.length === given.qualifiers.length
    ? factId(subject.id, given.property, value, qualifiers)
    : digest(given.fact + given.subject + given.value);
}

/** Two pages' facts may have become one. The later verdict then stands, or both together if they agree. */
function beside(carried: VerdictMessage, last: VerdictMessage | undefined): VerdictMessage {
  if (last?.verdict !== carried.verdict) return last && last.at > carried.at ? last : carried;
  const both = [last, carried];
  const evidence = uniqWith(
    both.flatMap((one) => one.evidence ?? []),
    same,
  );
  const added = uniqWith(
    both.flatMap((one) => one.added ?? []),
    same,
  );
  return {
    ...carried,
    ...last,
    pages: sortedUnion(both.map(({ pages }) => pages)),
    sentences: sortedUnion(both.map(({ sentences }) => sentences)),
    evidence: evidence.length ? evidence : undefined,
    added: added.length ? added : undefined,
  };
}

function withoutAddition(given: VerdictMessage, addition: Addition): VerdictMessage {
  const others = (given.added ?? []).filter((other) => !same(other, addition));
  const pages = given.pages.filter(
    (page) => page !== addition.page || others.some((one) => one.page === page),
  );
  return { ...given, pages, added: others.length ? others : undefined };
}

/** Format 1 left to the graph what makes an accepted fact again. */
function completed(given: VerdictMessage, record: FactRecord | undefined): VerdictMessage {
  if (given.evidence || !record) return given;
  const { evidence, propertyNames, conflicts } = verdictOn(record, given.verdict);
  return { ...given, evidence: evidence?.length ? evidence : undefined, propertyNames, conflicts };
}

async function carryJudged(ports: ReviewPorts, document: Document): Promise<void> {
  const [{ graph, verdicts }, page] = [ports, pageNodeId(document.page)];
  const judged = verdicts.judgedOn(page);
  if (!judged.length) return;
  const values = [...new Set(document.things.values())].map(({ value }) => value);
  const current = new Set(values.map(hashOfValue));
  const adrift = judged.filter(({ subject, value, qualifiers }) =>
    [subject, value, ...qualifiers.map(({ value }) => value)].some((hash) => !current.has(hash)),
  );
  const records = adrift.length ? await graph.facts(adrift.map(({ fact }) => fact)) : [];
  const hashes = successors(document, records.flatMap(entitiesIn));
  for (const given of adrift) {
    const renamed = { ...given, ...rehashed(given, hashes) };
    if (JSON.stringify(renamed) === JSON.stringify(given) || !current.has(renamed.subject)) continue;
    const record = records.find(({ id }) => id === given.fact);
    const stated = record ? [record.value, ...record.qualifiers.map(({ value }) => value)] : [];
    const fact = idOf(renamed, [...stated, ...values]);
    const carried = { ...completed(renamed, record), fact, pages: [page], added: undefined };
    await amend(ports, fact, (last) => beside(carried, last));
    await amend(
      ports,
      given.fact,
      (last) => last && { ...last, pages: last.pages.filter((one) => one !== page) },
    );
  }
}

/** An added fact follows its words, and takes its verdict along. */
async function carryAdded(ports: ReviewPorts, document: Document): Promise<void> {
  const [{ graph, verdicts }, page] = [ports, pageNodeId(document.page)];
  for (const { given: first, ...addition } of verdicts.addedOn(page)) {
    if (addedFact(document, addition, first)?.id === first.fact) continue;
    const hashes = successors(document, (await graph.facts([first.fact])).flatMap(entitiesIn));
    const anchors = addition.anchors.map((one) => ({ ...one, thing: hashes.get(one.thing) ?? one.thing }));
    const moved = { ...addition, anchors };
    const [fact, given] = [addedFact(document, moved, first), verdicts.lastOn(first.fact)];
    if (!fact || fact.id === first.fact || !given?.verdict) continue;
    const carried = { ...given, ...hashed(fact), pages: [page], added: [moved] };
    await amend(ports, fact.id, (last) => beside(carried, last));
    if (verdicts.lastOn(fact.id)?.verdict === given.verdict)
      await amend(ports, first.fact, (last) => last && withoutAddition(last, addition));
  }
}

/**
 * Gives a page's verdicts again where their things have other ids by now: after an upgrade from format 1, a new birth
 * date or kind, a new item, or a reviewer's keeping one apart. The former fact keeps its verdict, but no longer this page.
 */
export async function carryVerdicts(ports: ReviewPorts, document: Document): Promise<void> {
  await carryJudged(ports, document);
  await carryAdded(ports, document);
}
