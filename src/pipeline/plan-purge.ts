import type { Erasure } from '../../schemas/erasure.js';
import type { PageVersion } from '../../schemas/version.js';
import { digest } from '../facts/identity.js';
import { compareVersions, pageKey } from '../facts/version.js';
import { UsageError } from '../ports/errors.js';
import type { GraphEraser } from '../ports/graph.js';
import type { TrainingBuffer } from '../ports/local-state.js';
import type { Log } from '../ports/log.js';
import { Erasures, isOfPage } from './erasures.js';
import { groupsTraces, headTrace, letterTraces, revisionTraces, type Trace } from './traces.js';

/** For a version whose time nothing shows: it displaces no other. */
const EARLIEST = '0001-01-01T00:00:00.000Z';
/** Ranks above numbers and text hashes, so that it covers whichever id a malformed line hides. */
const UNKNOWN = 'unknown';

export interface Stores {
  log: Log;
  graph: GraphEraser;
  buffer: TrainingBuffer;
}

export interface PurgePlan {
  erasure: Erasure;
  /** False for a revision id that no store shows. */
  seen: boolean;
}

/** In the order in which a revision travels, so that one which moves on meanwhile is still met. */
async function findTraces({ log, graph, buffer }: Stores, name: string): Promise<Trace[]> {
  const found: Trace[] = [];
  const keep = (traces: Trace[]): void => {
    found.push(...traces.filter(({ key, title }) => key === name || title === name));
  };
  for await (const { value } of log.scan('revisions')) keep(revisionTraces(new TextDecoder().decode(value)));
  for await (const { value } of log.scan('dead-letters')) keep(letterTraces(value));
  keep(buffer.sample().flatMap(groupsTraces));
  return [...found, ...(await graph.findPages(name)).map(headTrace)];
}

function onlyPage(name: string, traces: Trace[], earlier: Erasure[]): Erasure['page'] {
  const purged = earlier.filter(
    ({ page, titles }) => pageKey(page) === name || titles.includes(digest(name)),
  );
  const pages = new Map(purged.map(({ page }) => [pageKey(page), page]));
  for (const { key, source, pageId } of traces)
    if (key && source && pageId) pages.set(key, { source, pageId });
  const [first, second] = pages.values();
  const page = pages.get(name) ?? (second ? undefined : first);
  if (page) return page;
  if (second) {
    const keys = [...pages.keys()].sort().join(', ');
    throw new UsageError(`${pages.size} pages have had the title "${name}": name one of ${keys}`);
  }
  // A dead letter may lack the very fields that identify its page.
  const partial = traces.find(({ title }) => title === name);
  if (partial) return { source: partial.source ?? UNKNOWN, pageId: partial.pageId ?? digest(name) };
  throw new UsageError(`No page is known as "${name}": give its exact title, or source:pageId`);
}

function suppression({ timestamp = EARLIEST, revisionId = UNKNOWN }: Trace): PageVersion {
  return { timestamp, revisionId, kind: 'suppress', epoch: 0 };
}

/** Works out what to bar, and changes nothing. `name` is `source:pageId`, or else a title. */
export async function planPurge(stores: Stores, name: string, revisionId?: string): Promise<PurgePlan> {
  const erasures = new Erasures(stores.log);
  await erasures.catchUp();
  const named = await findTraces(stores, name);
  const page = onlyPage(name, named, erasures.all());
  const key = pageKey(page);
  const earlier = erasures.all().filter((erasure) => pageKey(erasure.page) === key);
  const traces = [...named, ...(key === name ? [] : await findTraces(stores, key))].filter((trace) =>
    isOfPage(trace, { page, titles: [digest(name)] }),
  );
  const hashes = new Set([
    ...earlier.flatMap((erasure) => erasure.titles),
    ...traces.flatMap(({ title }) => (title === undefined ? [] : digest(title))),
  ]);
  const titles = [...hashes];

  // A letter that lacks its source or its page id can be told only now.
  for await (const { value } of stores.log.scan('dead-letters')) {
    traces.push(...letterTraces(value).filter((trace) => !trace.key && isOfPage(trace, { page, titles })));
  }

  const targets = [...traces, ...earlier.map(headTrace)].filter(
    (trace) => revisionId === undefined || trace.revisionId === revisionId,
  );
  // A refused revision never was the current one, so purging it alone must leave the current one standing.
  const dated = revisionId === undefined ? targets : targets.filter(({ refused }) => !refused);
  const version = dated.map(suppression).sort(compareVersions).at(-1) ?? suppression({ revisionId });
  const scope = revisionId === undefined ? 'page' : 'revision';
  return {
    erasure: { v: 1, at: new Date().toISOString(), page, version, scope, titles },
    seen: targets.length > 0,
  };
}
