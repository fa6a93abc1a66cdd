import { asyncScheduler, concatMap, defer, of, tap, type Observable } from 'rxjs';
import type { Relabelling } from '../../schemas/model.js';
import { chunk } from '../../src/core/lists.js';
import type { StoredPage } from '../../src/core/ports/graph.js';
import { pageKey } from '../../src/core/version.js';
import { hasFormerGroups } from '../../src/train/models/format-1.js';
import { notice, type StreamEvent } from '../events.js';
import { rejectionPolicy, splitOnError } from '../operators/dead-letter.js';
import { postponeOnFaults } from '../operators/postpone.js';
import { deferSequence, type Step } from '../operators/sequence.js';
import { throttleWhileBusy } from '../operators/throttle-while-busy.js';
import { pull } from '../sources/pull.js';
import type { PagePorts } from '../stages/ports.js';
import { relabelPages } from '../stages/relabel-pages.js';

const [LISTED_PAGES, BATCH_PAGES] = [1024, 16];
/** A restart repeats at most this much work. */
const COMMIT_MS = 30_000;
/** When the lookups of this many pages in a row fail, the server is down, and is waited for. */
const MAX_SKIPPED = 8;

const IDS_AFTER = `MATCH (p:Page) WHERE p.deleted = false AND p.id > $after
  RETURN p.id AS id ORDER BY id LIMIT ${LISTED_PAGES}`;

/**
 * The stored pages ▶ annotate ▶ label ▶ [groups], once, after an upgrade from format 1. Its place is kept on the
 * `models` topic, from which any builder goes on, and the trainer learns that all labels are there.
 */
export function relabelStored(ports: PagePorts): Observable<StreamEvent> {
  return deferSequence(async () => {
    const start = await findStart(ports);
    return start ? relabelFrom(ports, start) : [];
  });
}

/** Where to go on from, unless no page has labels of format 1. */
async function findStart({ log, graph, models }: PagePorts): Promise<Relabelling | undefined> {
  const { retired, standsIn, relabelled } = await models.state();
  if (!relabelled && !retired.length && !(await hasFormerGroups(log))) return undefined;
  const { generation } = (await graph.state()).identity;
  if (relabelled?.generation === generation) return relabelled.done ? undefined : relabelled;
  // A refresh labels the pages for another knowledge base, but none runs before a successor serves.
  return relabelled?.done && !standsIn ? undefined : { generation, upTo: '', done: false };
}

function relabelFrom(ports: PagePorts, start: Relabelling): Step[] {
  const { log, graph, models } = ports;
  const labelOrSkip = labeller(ports);
  let [{ upTo }, committedAt] = [start, -Infinity];

  async function commit(last = upTo, done = false): Promise<void> {
    upTo = last;
    if (!done && asyncScheduler.now() - committedAt < COMMIT_MS) return;
    await models.noteRelabelled({ ...start, upTo, done });
    committedAt = asyncScheduler.now();
  }
  async function nextIds(): Promise<string[] | undefined> {
    const ids = (await graph.select(IDS_AFTER, { after: upTo })).map(({ id }) => String(id));
    return ids.length ? ids : undefined;
  }
  const batch = (ids: string[]): Step[] => [
    defer(() => graph.pages(ids)).pipe(concatMap(labelOrSkip), throttleWhileBusy(log)),
    () => commit(ids.at(-1)),
  ];

  const message = `Labelling the stored pages again${upTo && ', from where that stopped'}, since an earlier factstream's labels can't be trained on`;
  const all = pull(nextIds, (ids) => chunk(ids, BATCH_PAGES).flatMap(batch));
  return [of(notice(message)), commit, all, () => commit(upTo, true)];
}

/** A page that can't be labelled is skipped: rounds train on a sample anyway, and its facts are not touched. */
function labeller(ports: PagePorts): (pages: StoredPage[]) => Observable<StreamEvent> {
  const retryOrReject = rejectionPolicy();
  let skippedInARow = 0;
  const labelled = (pages: StoredPage[]): Observable<StreamEvent> =>
    of(pages).pipe(
      relabelPages(ports, 'migrated'),
      tap(() => (skippedInARow = 0)),
    );

  function alone(stored: StoredPage): Step[] {
    const skipped = (reason: string): StreamEvent =>
      notice(
        `Page ${pageKey(stored.page)} could not be labelled, and teaches nothing until its next edit: ${reason}`,
      );
    const step = labelled([stored]).pipe(
      retryOrReject((reason) => of(skipped(reason))),
      postponeOnFaults((fault) => ++skippedInARow <= MAX_SKIPPED && skipped(fault)),
    );
    return [step];
  }
  return (pages) => labelled(pages).pipe(splitOnError(pages, alone));
}
