import { randomInt } from 'node:crypto';
import type { FactNode, PageNode } from '../../schemas/graph.js';
import { range } from '../../src/core/lists.js';
import type { GraphCounts } from '../../src/core/ports/graph.js';
import type { FactChanges } from '../../src/graph/fact-draft.js';
import type { CypherStore, NodeReader, Transaction } from './store.js';

/** The counts are the sum of these tallies. A process adds to one of them, so that writers seldom wait for it. */
const [MIGRATED, ...SHARES] = range(33).map((n) => `counts:${n}`) as [string, ...string[]];
const OUR_SHARE = SHARES[randomInt(SHARES.length)]!;

const COUNT_PAGES = 'MATCH (p:Page) WHERE p.deleted = false RETURN count(*) AS total';
const COUNT_FACTS = 'MATCH (f:Fact) RETURN f.status AS status, f.verdict AS verdict, count(*) AS total';

type Counted = Pick<FactNode, 'status' | 'verdict'>;

class Counts implements GraphCounts {
  pages = 0;
  readonly facts = { active: 0, rejected: 0, retracted: 0 };

  addFacts({ status, verdict }: Counted, more: number): void {
    this.facts[status] += more;
    if (status === 'active' && verdict === 'rejected') this.facts.rejected += more;
  }

  addTally({ state }: { state: string }): void {
    const { pages, facts } = JSON.parse(state) as GraphCounts;
    this.pages += pages;
    for (const name of ['active', 'rejected', 'retracted'] as const) this.facts[name] += facts[name];
  }
}

export async function readCounts(tx: NodeReader): Promise<GraphCounts> {
  const counts = new Counts();
  for (const tally of await tx.read('Tally', [MIGRATED, ...SHARES])) counts.addTally(tally);
  return { ...counts };
}

export async function addToCounts(
  tx: Transaction,
  { created, kept, dropped }: FactChanges,
  pages: Record<'before' | 'after', PageNode[]> = { before: [], after: [] },
): Promise<void> {
  const counts = new Counts();
  const standing = (nodes: PageNode[]): number => nodes.filter(({ deleted }) => !deleted).length;
  counts.pages = standing(pages.after) - standing(pages.before);
  for (const { node } of created) counts.addFacts(node, 1);
  for (const { after } of kept) counts.addFacts(after, 1);
  for (const { before } of kept) counts.addFacts(before, -1);
  for (const node of dropped) counts.addFacts(node, -1);
  if (!counts.pages && !Object.values(counts.facts).some(Boolean)) return;

  const [stored] = await tx.claim('Tally', [{ id: OUR_SHARE, state: JSON.stringify(counts) }]);
  if (!stored) return;
  counts.addTally(stored);
  await tx.update('Tally', [{ id: OUR_SHARE, state: JSON.stringify(counts) }]);
}

/** Format 1 kept no counts. Of several workers that migrate it, the first counts, since none has written yet. */
export async function countFormat1(store: CypherStore): Promise<void> {
  const counts = new Counts();
  await store.read(async (tx) => {
    for (const { total } of await tx.run<{ total: number }>(COUNT_PAGES)) counts.pages = total;
    for (const facts of await tx.run<Counted & { total: number }>(COUNT_FACTS))
      counts.addFacts(facts, facts.total);
  });
  await store.write((tx) => tx.claim('Tally', [{ id: MIGRATED, state: JSON.stringify(counts) }]));
}

export async function forgetCounts(tx: Transaction): Promise<void> {
  const stored = await tx.lock('Tally', [MIGRATED, ...SHARES]);
  await tx.drop(
    'Tally',
    stored.map(({ id }) => id),
    'is emptied',
  );
}
