import {
  asyncScheduler,
  concat,
  concatMap,
  defer,
  EMPTY,
  from,
  ignoreElements,
  map,
  mergeAll,
  of,
  tap,
  toArray,
  type Observable,
} from 'rxjs';
import type { Relabelling } from '../../schemas/model.js';
import { pageKey } from '../../src/core/version.js';
import { range } from '../../src/core/lists.js';
import { hasFormerGroups } from '../../src/train/models/format-1.js';
import { groupsMessage, readPage } from '../../src/graph/page-steps.js';
import type { StoredPage } from '../../src/core/ports/graph.js';
import type { StreamEvent } from '../events.js';
import { giveWay } from '../operators/give-way.js';
import { overlapping } from '../operators/overlapping.js';
import { pull } from '../operators/pull.js';
import { puttingOff } from '../operators/put-off.js';
import { orOneByOne, settingAside } from '../operators/set-aside.js';
import { waitOutOutages } from '../operators/wait-out-outages.js';
import type { ExtractionPorts } from '../operators/write-facts.js';

const [LISTED_PAGES, BATCH_PAGES] = [1024, 16];
/** A restart repeats at most this much work. */
const NOTE_MS = 30_000;
/** When the lookups of this many pages in a row fail, the server is down, and is waited for. */
const MAX_PASSED_OVER = 8;

const IDS_AFTER = `MATCH (p:Page) WHERE p.deleted = false AND p.id > $after
  RETURN p.id AS id ORDER BY id LIMIT ${LISTED_PAGES}`;

/** Where to go on from, unless no page has labels of format 1. */
async function findStart({ log, graph, models }: ExtractionPorts): Promise<Relabelling | undefined> {
  const { retired, standsIn, relabelled } = await models.state();
  if (!relabelled && !retired.length && !(await hasFormerGroups(log))) return undefined;
  const { generation } = (await graph.state()).identity;
  if (relabelled?.generation === generation) return relabelled.done ? undefined : relabelled;
  // A refresh labels the pages for another knowledge base, but none runs before a successor serves.
  return relabelled?.done && !standsIn ? undefined : { generation, upTo: '', done: false };
}

/**
 * The stored pages ▶ label ▶ [groups], once, after an upgrade from format 1. It writes no fact. Its place is kept on
 * the `models` topic, from which any builder goes on, and the trainer learns that all labels are there.
 */
export function relabelStored(ports: ExtractionPorts): Observable<StreamEvent> {
  return defer(() => findStart(ports)).pipe(
    waitOutOutages,
    concatMap((start) => (!start ? EMPTY : 'type' in start ? of(start) : relabelFrom(ports, start))),
  );
}

function relabelFrom(ports: ExtractionPorts, start: Relabelling): Observable<StreamEvent> {
  const { log, graph, models } = ports;
  const label = labeller(ports);
  let [{ upTo }, noted] = [start, -Infinity];

  const note = (done: boolean): Observable<StreamEvent> =>
    defer(async () => {
      if (!done && asyncScheduler.now() - noted < NOTE_MS) return;
      await models.noteRelabelled({ ...start, upTo, done });
      noted = asyncScheduler.now();
    }).pipe(ignoreElements());

  const nextIds = async (): Promise<IteratorResult<string[]>> => {
    const ids = (await graph.select(IDS_AFTER, { after: upTo })).map(({ id }) => String(id));
    return { value: ids, done: !ids.length };
  };
  const batch = (ids: string[]): Observable<StreamEvent> =>
    defer(() => {
      const started = asyncScheduler.now();
      const labelling = from(graph.pages(ids)).pipe(
        concatMap(label),
        tap({ complete: () => (upTo = ids.at(-1) ?? upTo) }),
      );
      return concat(labelling, note(false), giveWay(log, started));
    });
  const batches = (ids: string[]): Observable<StreamEvent> =>
    from(range(Math.ceil(ids.length / BATCH_PAGES))).pipe(
      concatMap((i) => batch(ids.slice(i * BATCH_PAGES, (i + 1) * BATCH_PAGES))),
    );

  const message = `Labelling the stored pages again${upTo && ', from where that stopped'}, since an earlier factstream's labels can't be trained on`;
  return concat(
    of<StreamEvent>({ type: 'notice', message }),
    concat(note(false), pull(nextIds, batches), note(true)).pipe(waitOutOutages),
  );
}

/** A page that can't be labelled is passed over: rounds train on a sample anyway, and its facts are not touched. */
function labeller(ports: ExtractionPorts): (pages: StoredPage[]) => Observable<StreamEvent> {
  const setAside = settingAside();
  let passedOver = 0;

  const together = (pages: StoredPage[]): Observable<StreamEvent> =>
    defer(() => Promise.all([ports.models.serving(), ports.verdicts.catchUp()])).pipe(
      concatMap(([model]) =>
        from(pages).pipe(
          overlapping(BATCH_PAGES, async (page) =>
            groupsMessage(await readPage(page, model?.files ?? ports.starter(), ports), ports),
          ),
        ),
      ),
      toArray(),
      concatMap(async (messages) => {
        await ports.log.append('groups', messages);
        passedOver = 0;
        return messages.map((): StreamEvent => ({ type: 'relabelled' }));
      }),
      mergeAll(),
    );

  const alone = (stored: StoredPage): Observable<StreamEvent> => {
    const message = `Page ${pageKey(stored.page)} could not be labelled, and teaches nothing until its next edit`;
    let fault = '';
    return together([stored]).pipe(
      setAside((reason) => of<StreamEvent>({ type: 'notice', message: `${message}: ${reason}` })),
      puttingOff(pageKey(stored.page), (error) => {
        fault = error.message;
        return ++passedOver <= MAX_PASSED_OVER;
      }),
      map((event) =>
        fault && event.type === 'notice' ? { ...event, message: `${message}: ${fault}` } : event,
      ),
      waitOutOutages,
    );
  };
  return (pages) => (pages.length ? together(pages).pipe(orOneByOne(pages, alone)) : EMPTY);
}
