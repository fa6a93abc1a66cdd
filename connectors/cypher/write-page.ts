import { PageNode } from '../../schemas/graph.js';
import { compareVersions } from '../../src/facts/version.js';
import {
  boundRetired,
  diffEvidence,
  eraseRetired,
  removedReason,
  untouched,
  type EvidenceDiff,
  type StoredEvidence,
} from '../../src/graph/evidence-diff.js';
import { diffFacts, supportAfter } from '../../src/graph/fact-diff.js';
import { pageNode, proseOf } from '../../src/graph/page-nodes.js';
import { statedFacts, type StatedFact } from '../../src/graph/stated-facts.js';
import type { PageWrite, WriteResult } from '../../src/ports/graph.js';
import { readEvidence, readSupport, writeEvidence } from './evidence.js';
import { readFacts, writeFacts } from './facts.js';
import { assignments, columns, names } from './fragments.js';
import type { Transaction } from './store.js';
import { quotingFacts } from './terms.js';

const READ_PAGE = `MATCH (p:Page {id: $id}) WHERE p.kind IS NOT NULL RETURN ${columns('p', names(PageNode))}`;
const PUT_PAGE = `MERGE (p:Page {id: $id}) SET ${assignments('p', names(PageNode))}`;

/** Writes the page's evidence, and brings every fact that it touches into line. */
export async function settle(
  tx: Transaction,
  pageId: string,
  stated: Map<string, StatedFact>,
  before: StoredEvidence[],
  evidence: EvidenceDiff,
): Promise<Omit<WriteResult, 'written'>> {
  const losing = [...evidence.retired, ...evidence.dropped].map(({ factId }) => factId);
  const touched = new Set([...stated.keys(), ...losing]);
  // Counting before locking would let two pages each drop a fact's last evidence, and each see the other's.
  await tx.lock('Fact', touched);
  const stored = await readFacts(tx, touched);
  const support = supportAfter(await readSupport(tx, stored), before, evidence.kept);
  const facts = diffFacts(stored, stated, support);
  await writeFacts(tx, stated, facts);
  await writeEvidence(tx, pageId, evidence);
  return {
    added: facts.activated.map(({ node }) => node.id).sort(),
    retracted: facts.retracted.map(({ id }) => id).sort(),
  };
}

/** Locks are taken in one order: the page, its facts, then entities and literals. */
export async function writePage(tx: Transaction, write: PageWrite): Promise<WriteResult> {
  const page = pageNode(write);
  await tx.lock('Page', [page.id]);
  const [stored] = await tx.each<PageNode>(READ_PAGE, [{ id: page.id }]);
  const written = !stored || compareVersions(stored, page) <= 0;
  const suppresses = page.kind === 'suppress';
  if (!written && !suppresses) return { written, added: [], retracted: [] };

  const stated = statedFacts(page.deleted ? [] : write.facts);
  const before = stored ? await readEvidence(tx, page.id) : [];
  let evidence = untouched(before);
  if (written) {
    await tx.each(PUT_PAGE, [page]);
    await tx.putProse(page, proseOf(write));
    const removal = { removedAt: new Date().toISOString(), removedReason: removedReason(stored, page) };
    evidence = boundRetired(diffEvidence(before, page, stated.values(), removal));
  }
  if (suppresses) {
    const factIds = new Set(before.map(({ factId }) => factId));
    evidence = eraseRetired(evidence, await quotingFacts(tx, factIds));
  }
  return { written, ...(await settle(tx, page.id, stated, before, evidence)) };
}
