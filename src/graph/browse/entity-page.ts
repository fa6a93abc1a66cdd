import { groupBy, sum } from '../../core/lists.js';
import type { GraphBrowser } from '../../core/ports/graph.js';
import { compareText } from '../../core/version.js';
import { daysOf } from '../date-bounds.js';
import { notRejected } from './not-rejected.js';
import { pageOf, type Paging } from './paging.js';
import { shownFact, type ShownFact } from './shown-facts.js';
import { readThing, type Thing } from './thing.js';

const FACTS_A_PAGE = 50;
const ROLES = ['subject', 'value', 'qualifier'] as const;

/** The part that an entity plays in a fact. */
export type Role = (typeof ROLES)[number];

export interface EntityChoice {
  rejected?: boolean;
  property?: string;
  /** A year, a month or a day. The facts that began after it, or ended before it, are left out. */
  date?: string;
  page?: number;
}

export interface EntityPage extends Thing {
  /** Role by role. Only its own have retracted ones among them. */
  facts: (ShownFact & { role: Role })[];
  /** How many facts each property would give. */
  properties: PropertyCount[];
  paging: Paging;
}

interface PropertyCount {
  property: string;
  label: string;
  facts: number;
}

/** A fact may lack the date that another gives its term: "from 2006" beside "2006 to 2010" did not hold in 2012. */
async function factsOfOtherTerms(graph: GraphBrowser, { id }: Thing, days: object): Promise<string[]> {
  const terms = await graph.select(
    `MATCH (:Entity {id: $id})-[r]-(:Entity) WHERE r.since > date($last) OR r.until < date($first)
     RETURN r.facts AS facts`,
    { id, ...days },
  );
  return terms.flatMap(({ facts }) => facts as string[]);
}

function matchOf(
  { members }: Thing,
  role: Role,
  { rejected, date }: EntityChoice,
  untimely: string[],
): string {
  const conditions = [
    // The embedded store looks up only a single id by its index.
    members.length > 1 ? 'e.id IN $ids' : 'e.id = $ids',
    ...(role === 'subject' ? [] : ["f.status = 'active'"]),
    ...(rejected ? [] : [notRejected('f')]),
    ...(date ? ['(f.startEarliest IS NULL OR f.startEarliest <= date($last))'] : []),
    ...(date ? ['(f.endLatest IS NULL OR f.endLatest >= date($first))'] : []),
    ...(untimely.length ? ['NOT f.id IN $untimely'] : []),
  ];
  return `MATCH (e:Entity)<-[:${role.toUpperCase()}]-(f:Fact) WHERE ${conditions.join(' AND ')}`;
}

function merged(counts: PropertyCount[]): PropertyCount[] {
  return [...groupBy(counts, ({ property }) => property).values()]
    .flatMap((same) =>
      same.slice(0, 1).map((one) => ({ ...one, facts: sum(same.map(({ facts }) => facts)) })),
    )
    .sort((a, b) => compareText(a.label, b.label));
}

/** One page of the facts in which an entity has any part. */
export async function readEntityPage(
  graph: GraphBrowser,
  id: string,
  choice: EntityChoice = {},
): Promise<EntityPage | undefined> {
  const { property, date, page = 1 } = choice;
  const thing = await readThing(graph, id);
  if (!thing) return undefined;
  const ids = thing.members.length > 1 ? thing.members.map(({ id }) => id) : thing.id;
  const [first, last] = date ? daysOf(date) : [];
  const days = date && { first, last };
  const untimely = days ? await factsOfOtherTerms(graph, thing, days) : [];
  const parameters = { ids, ...days, ...(untimely.length > 0 && { untimely }) };
  const roles = await Promise.all(
    ROLES.map(async (role) => {
      const counts = (await graph.select(
        `${matchOf(thing, role, choice, untimely)} RETURN f.property AS property, max(f.label) AS label, count(DISTINCT f.id) AS facts`,
        parameters,
      )) as unknown as PropertyCount[];
      const chosen = counts.filter((one) => !property || one.property === property);
      return { role, counts, total: sum(chosen.map(({ facts }) => facts)) };
    }),
  );

  const { paging, skip } = pageOf(page, FACTS_A_PAGE, sum(roles.map(({ total }) => total)));
  const facts: EntityPage['facts'] = [];
  let before = 0;
  for (const { role, total } of roles) {
    const [from, to] = [Math.max(0, skip - before), Math.min(total, skip + paging.size - before)];
    before += total;
    if (from >= to) continue;
    const rows = await graph.select(
      `${matchOf(thing, role, choice, untimely)} ${property ? 'AND f.property = $property' : ''}
       RETURN DISTINCT f.id AS id, f.status AS status, f.label AS label, coalesce(f.confidence, 0.0) AS confidence
       ORDER BY status, label, confidence DESC, id SKIP ${from} LIMIT ${to - from}`,
      { ...parameters, ...(property && { property }) },
    );
    const records = await graph.facts(rows.map(({ id }) => String(id)));
    facts.push(...records.map((fact) => ({ ...shownFact(fact), role })));
  }
  const properties = merged(roles.flatMap(({ counts }) => counts));
  return { ...thing, facts, properties, paging };
}
