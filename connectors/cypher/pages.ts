import type { PageNode } from '../../schemas/graph.js';
import { patchesOf } from '../../src/graph/changes.js';
import { PageDraft, type WriteStep } from '../../src/graph/page-draft.js';
import { pageNode } from '../../src/graph/page-nodes.js';
import { at, groupBy } from '../../src/core/lists.js';
import type { PageWrite } from '../../src/core/ports/graph.js';
import { readEvidence } from './evidence.js';
import type { Transaction } from './store.js';
import { quotingFacts } from './terms.js';

export interface Drafts {
  pages: PageDraft[];
  /** One for each write. */
  steps: WriteStep[];
  /** The pages that the graph had already. */
  found: PageNode[];
}

/** Locks and reads the pages, and makes the writes in memory. */
export async function draftPages(tx: Transaction, writes: PageWrite[], generation: number): Promise<Drafts> {
  const nodes = writes.map((write) => pageNode(write, generation));
  const firsts = new Map(nodes.toReversed().map((node) => [node.id, node]));
  const found = await tx.claim('Page', [...firsts.values()]);
  const stored = new Map(found.map((node) => [node.id, node]));
  const evidence = await readEvidence(tx, found);
  const suppressed = new Set(nodes.filter(({ kind }) => kind === 'suppress').map(({ id }) => id));
  const quoting = await quotingFacts(
    tx,
    evidence.filter(({ to }) => suppressed.has(to)).map(({ factId }) => factId),
  );

  const evidenceOf = groupBy(evidence, ({ to }) => to);
  const drafts = new Map<string, PageDraft>();
  const steps = writes.map((write, index) => {
    const first = at(nodes, index);
    const { id } = first;
    const draft =
      drafts.get(id) ??
      new PageDraft({ node: stored.get(id) ?? first, evidence: evidenceOf.get(id) ?? [] }, quoting);
    drafts.set(id, draft);
    return draft.write(write, generation);
  });
  return { pages: [...drafts.values()], steps, found };
}

export function updatePages(tx: Transaction, pages: PageDraft[]): Promise<void> {
  return tx.update(
    'Page',
    patchesOf(pages.map(({ stored, node }) => ({ before: stored.node, after: node }))),
  );
}
