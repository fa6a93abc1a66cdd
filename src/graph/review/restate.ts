import type { ModelFiles } from '../../../schemas/model.js';
import type { Document } from '../../core/document.js';
import type { GraphBrowser, PageHead, PageWrite, SharedGraph } from '../../core/ports/graph.js';
import { findFacts } from '../../decode/find-facts.js';
import type { ModelRegistry } from '../../train/models/registry.js';
import { same } from '../changes.js';
import { pageNodeId } from '../page-nodes.js';
import { pageFactsMessage, readPage, type ReaderPorts, type ReadPage } from '../page-steps.js';
import { withAnchors } from './added-facts.js';
import { carryApart, carryJoins } from './carry-joins.js';
import { carryVerdicts } from './carry-verdicts.js';
import { withApart } from './joined-things.js';
import { followMovedText } from './moved-text.js';
import { applyLateVerdicts, type ReviewPorts } from './review.js';
import { reviewedFacts } from './reviewed-facts.js';
import type { Added } from './verdicts.js';

/** What it takes to read a stored page as a builder would, and write it. */
export interface Reading extends ReaderPorts {
  graph: GraphBrowser & Pick<SharedGraph, 'writePages' | 'findPages'>;
  models: Pick<ModelRegistry, 'serving'>;
  starter: () => ModelFiles;
  sink?: (pages: PageWrite[]) => Promise<void>;
}

export interface Mended {
  /** What reviewers had added to the page when it was read. */
  added?: Added[];
}

/** The document with the mentions of the facts that reviewers added, and the things that they kept apart. */
export async function withMends(
  { verdicts, kb }: Pick<ReviewPorts & ReaderPorts, 'verdicts' | 'kb'>,
  document: Document,
): Promise<{ document: Document } & Mended> {
  const added = verdicts.addedOn(pageNodeId(document.page));
  return { document: withApart(await withAnchors(document, added, kb), verdicts.joins), added };
}

/** Puts on the log again what reviewers said of a page that has moved, or whose things have other ids by now. */
export async function carryReviews(ports: ReviewPorts & ReaderPorts, read: ReadPage): Promise<void> {
  await followMovedText(ports, read);
  const anchored = await withAnchors(read.document, ports.verdicts.addedOn(pageNodeId(read.page)), ports.kb);
  await carryApart(ports, anchored);
  const document = withApart(anchored, ports.verdicts.joins);
  await carryJoins(ports, document);
  await carryVerdicts(ports, document);
}

/** The ids of the pages that a reviewer has mended since they were read. */
export function mendedSince({ verdicts }: ReviewPorts, pages: readonly (PageHead & Mended)[]): string[] {
  return pages.flatMap(({ page, added }) =>
    !added || same(added, verdicts.addedOn(pageNodeId(page))) ? [] : [pageNodeId(page)],
  );
}

/** Reads these stored pages again, and writes them with the facts that reviewers have added by now. */
export async function restatePages(ports: ReviewPorts & Reading, ids: string[]): Promise<void> {
  if (!ids.length) return;
  const { log, graph, kb, models } = ports;
  const model = await models.serving();
  for (const stored of await graph.pages(ids)) {
    const read = await readPage(stored, model?.files ?? ports.starter(), ports);
    await carryReviews(ports, read);
    const { document, added } = await withMends(ports, read.document);
    const found = model ? await findFacts(document, model.files.spec, kb, model.properties) : [];
    const facts = await reviewedFacts(ports, document, found);
    const write = { ...stored, version: { ...stored.version, epoch: model?.epoch ?? 0 }, facts };
    await log.append('page-facts', [pageFactsMessage(write)]);
    await ports.sink?.([write]);
    await graph.writePages([write]);
    await applyLateVerdicts(ports, facts);
    await restatePages(ports, mendedSince(ports, [{ ...stored, added }]));
  }
}
