import { packAsync } from '../../schemas/codec.js';
import { FactDraft, recounted, type FactChanges } from '../../src/graph/fact-draft.js';
import type { PageDraft, WriteStep } from '../../src/graph/page-draft.js';
import { termsOf } from '../../src/graph/stated-facts.js';
import { groupBy } from '../../src/core/lists.js';
import type { PageWrite, WriteResult } from '../../src/core/ports/graph.js';
import { writeDirectEdges } from './direct-edges.js';
import { readSupport, writeEvidence } from './evidence.js';
import { lockFacts, writeFacts } from './facts.js';
import { writeJoins } from './joins.js';
import { draftPages, updatePages } from './pages.js';
import type { PackedProse, Transaction } from './store.js';
import { dropOrphans } from './terms.js';

async function settleFacts(
  tx: Transaction,
  pages: PageDraft[],
  steps: WriteStep[],
): Promise<{ results: WriteResult[]; facts: FactChanges }> {
  const counted = new Set(steps.flatMap(recounted));
  // Counting before locking would let two pages each drop a fact's last evidence, and each see the other's.
  const stored = await lockFacts(tx, [...counted, ...steps.flatMap(({ stated }) => [...stated.keys()])]);
  const support = await readSupport(
    tx,
    stored.filter(({ id }) => counted.has(id)),
  );
  const draft = new FactDraft(stored, support);
  const results = steps.map((step) => draft.take(step));

  const ours = new Set(pages.flatMap(({ stored }) => stored.evidence.map(({ id }) => id)));
  const supportAfter = groupBy(
    [...support.filter(({ id }) => !ours.has(id)), ...pages.flatMap(({ evidence }) => evidence)],
    ({ factId }) => factId,
  );
  const facts = draft.changes((id) => supportAfter.get(id) ?? []);
  const named = termsOf(steps.flatMap(({ stated }) => [...stated.values()]));
  const { relations, released } = await writeFacts(tx, facts, named);
  const moved = await writeJoins(tx, (joins) => joins.take(steps.flatMap(({ page }) => page ?? [])));
  await writeDirectEdges(tx, relations, moved);
  await dropOrphans(tx, released);
  await writeEvidence(tx, pages);
  return { results, facts };
}

function packProse(pages: PageDraft[]): Promise<PackedProse[]> {
  return Promise.all(
    pages
      .filter(({ written }) => written)
      .map(async ({ node, prose }) => ({ page: node, packed: prose && (await packAsync(prose)) })),
  );
}

/** Stores the net change of the steps that the drafts took. */
export async function storeDrafts(
  tx: Transaction,
  pages: PageDraft[],
  steps: WriteStep[],
): Promise<{ results: WriteResult[]; facts: FactChanges }> {
  const packing = packProse(pages);
  // It runs beside the statements, which must end before a failure of its own rolls the transaction back.
  packing.catch(() => undefined);
  const settled = await settleFacts(tx, pages, steps);
  await updatePages(tx, pages);
  await tx.putProse(await packing);
  return settled;
}

/**
 * Locks are taken in one order, each kind by id: pages, facts, entities, literals, then tallies. A join may need
 * more of them, and the deadlock that this can bring only has the transaction repeated.
 */
export async function writePages(
  tx: Transaction,
  writes: PageWrite[],
  generation: number,
): Promise<WriteResult[]> {
  const { pages, steps } = await draftPages(tx, writes, generation);
  return (await storeDrafts(tx, pages, steps)).results;
}
