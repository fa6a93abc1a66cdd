import { groupBy } from '../../core/lists.js';
import type { FactRecord, GraphBrowser } from '../../core/ports/graph.js';
import type { Days } from '../date-bounds.js';
import { compareEvidence } from '../rebuild-facts.js';
import { heldOn, saysMore, tripleOf } from './readings.js';

const MOST_READ = 1000;

/** Each with only its live evidence. A fact may have fallen since it was listed. */
export async function readStanding(graph: GraphBrowser, ids: string[]): Promise<FactRecord[]> {
  return (await graph.facts(ids))
    .filter(({ status, verdict }) => status === 'active' && verdict !== 'rejected')
    .map((fact) => ({ ...fact, evidence: fact.evidence.filter(({ live }) => live).sort(compareEvidence) }));
}

/**
 * The facts in which a thing has a part, its own first, less those that only repeat part of another. With `days`, those
 * that began later or ended earlier are left out. `isPartial` if it has too many to read.
 */
export async function factsOfThing(
  graph: GraphBrowser,
  canonical: string,
  { property, days }: { property?: string; days?: Days },
): Promise<{ facts: FactRecord[]; isPartial: boolean }> {
  const groups = (await graph.factGroups([{ canonical, joined: true }]))
    .filter(
      (group) =>
        !property ||
        [group.property, group.label].some((name) => name.toLowerCase() === property.toLowerCase()),
    )
    .sort((a, b) => Number(b.role === 'subject') - Number(a.role === 'subject'));
  const ids: string[] = [];
  for (const group of groups) ids.push(...(group.facts ?? (property ? await graph.surestFacts(group) : [])));
  const read = await readStanding(graph, ids.slice(0, MOST_READ));
  const facts = [...groupBy(read, tripleOf).values()].flatMap((readings) =>
    readings.filter(
      (fact) =>
        !readings.some((other) => saysMore(other, fact)) && !(days && heldOn(days, fact, readings) === false),
    ),
  );
  return { facts, isPartial: ids.length > MOST_READ || groups.some((group) => !group.facts) };
}
