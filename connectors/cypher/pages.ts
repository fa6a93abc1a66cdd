import { PageNode } from '../../schemas/graph.js';
import { changed } from '../../src/graph/changes.js';
import { PageDraft, type WriteStep } from '../../src/graph/page-draft.js';
import { pageNode } from '../../src/graph/page-nodes.js';
import { at, groupBy } from '../../src/core/lists.js';
import type { PageWrite } from '../../src/core/ports/graph.js';
import { readEvidence } from './evidence.js';
import { names, update } from './fragments.js';
import type { Transaction } from './store.js';
import { quotingFacts } from './terms.js';

const VERSION = ['url', 'timestamp', 'revisionId', 'arrival'] as const;
const REST = ['title', 'kind', 'epoch', 'deleted', 'otherLanguage', 'snapshot', 'generation'] as const;

/** Locks and reads the pages, and makes the writes in memory: one step for each. */
export async function draftPages(
  tx: Transaction,
  writes: PageWrite[],
  generation: number,
): Promise<{ pages: PageDraft[]; steps: WriteStep[] }> {
  const nodes = writes.map((write) => pageNode(write, generation));
  const firsts = new Map(nodes.toReversed().map((node) => [node.id, node]));
  const found = await tx.claim<PageNode>('Page', [...firsts.values()], names(PageNode));
  const stored = new Map(found.map((node) => [node.id, node]));
  const evidence = await readEvidence(tx, found);
  const suppressed = new Set(nodes.filter(({ kind }) => kind === 'suppress').map(({ id }) => id));
  const quoting = await quotingFacts(
    tx,
    evidence.filter(({ page }) => suppressed.has(page)).map(({ factId }) => factId),
  );

  const evidenceOf = groupBy(evidence, ({ page }) => page);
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
  return { pages: [...drafts.values()], steps };
}

export async function updatePages(tx: Transaction, pages: PageDraft[]): Promise<void> {
  const kept = pages.map(({ stored, node }) => ({ before: stored.node, after: node }));
  for (const properties of [VERSION, REST])
    await tx.each(update('Page', properties), changed(kept, properties));
}
