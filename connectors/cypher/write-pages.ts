import { packAsync } from '../../schemas/codec.js';
import { FactDraft, recounted, type FactChanges } from '../../src/graph/fact-draft.js';
import type { PageDraft } from '../../src/graph/page-draft.js';
import { termsOf } from '../../src/graph/stated-facts.js';
import { groupBy } from '../../src/core/lists.js';
import type { PageWrite, WriteResult } from '../../src/core/ports/graph.js';
import { addToCounts } from './counts.js';
import { writeDirectEdges } from './direct-edges.js';
import { readSupport, writeEvidence } from './evidence.js';
import { writeFactEdges, writeFactNodes } from './facts.js';
import { writeJoins } from './joins.js';
import { draftPages, updatePages, type Drafts } from './pages.js';
import type { PackedProse, Transaction } from './store.js';
import { dropOrphans } from './terms.js';

interface Outcome {
  results: WriteResult[];
  facts: FactChanges;
}

/** Locks and reads the facts that the steps bear on, and works out what becomes of them. */
async function draftFacts(tx: Transaction, { pages, steps }: Drafts): Promise<Outcome> {
  const counted = new Set(steps.flatMap(recounted));
  // Counting before locking would let two pages each drop a fact's last evidence, and each see the other's.
  const stored = await tx.lock('Fact', [...counted, ...steps.flatMap(({ stated }) => [...stated.keys()])]);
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
  return { results, facts: draft.changes((id) => supportAfter.get(id) ?? []) };
}

function packProse(pages: PageDraft[]): Promise<PackedProse[]> {
  return Promise.all(
    pages
      .filter(({ written }) => written)
      .map(async ({ node, prose }) => ({ page: node, packed: prose && (await packAsync(prose)) })),
  );
}

/** Stores the net change of the steps that the drafts took. */
export async function storeDrafts(tx: Transaction, drafts: Drafts): Promise<Outcome> {
  const { pages, steps, found } = drafts;
  const packing = packProse(pages);
  // It runs beside the statements, which must end before a failure of its own rolls the transaction back.
  packing.catch(() => undefined);
  const { results, facts } = await draftFacts(tx, drafts);
  const named = termsOf(steps.flatMap(({ stated }) => [...stated.values()]));
  await writeFactNodes(tx, facts);
  await writeEvidence(tx, pages);
  await updatePages(tx, pages);
  await tx.putProse(await packing);

  // Most batches share some entity, so from here on writers may wait for each other.
  const { relations, released } = await writeFactEdges(tx, facts, named);
  const moved = await writeJoins(tx, (joins) => joins.take(steps.flatMap(({ page }) => page ?? [])));
  await writeDirectEdges(tx, relations, moved);
  await dropOrphans(tx, released);
  await addToCounts(tx, facts, { before: found, after: pages.map(({ node }) => node) });
  return { results, facts };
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
  return (await storeDrafts(tx, await draftPages(tx, writes, generation))).results;
}
