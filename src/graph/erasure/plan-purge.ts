import type { Erasure } from '../../../schemas/erasure.js';
import { digest } from '../../core/identity.js';
import { compareVersions, pageKey } from '../../core/version.js';
import { sortedUnion } from '../../core/lists.js';
import { UsageError } from '../../core/ports/errors.js';
import type { GraphEraser } from '../../core/ports/graph.js';
import type { TrainingBuffer } from '../../core/ports/local-state.js';
import type { Log } from '../../core/ports/log.js';
import { barPage, readHistory, suppression, UNKNOWN, type RevisionHistory } from './barring.js';
import { letterId } from '../../log/dead-letters.js';
import { Erasures, isOfPage } from './erasures.js';
import { headTrace, letterTraces, readLetter, type Trace } from '../../log/traces.js';
import { groupsTraces } from './output-traces.js';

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

/** What each store shows of a page. */
interface Found {
  history: RevisionHistory;
  letters: Trace[];
  heads: Trace[];
}

/** In the order in which a revision travels, so that one which moves on meanwhile is still met. */
async function find({ log, graph, buffer }: Stores, name: string): Promise<Found> {
  // A record that lacks its source or its page id can be told only once the page is known.
  const isWanted = ({ key, title }: Trace): boolean => key === undefined || key === name || title === name;
  const history = await readHistory(log, isWanted);
  const letters: Trace[] = [];
  for await (const { value } of log.scan('dead-letters'))
    letters.push(...letterTraces(value).filter(isWanted));
  const heads = [...buffer.sample().flatMap(groupsTraces), ...(await graph.findPages(name)).map(headTrace)];
  return { history, letters, heads: heads.filter(isWanted) };
}

function only({ history, letters, heads }: Found, isKept: (trace: Trace) => boolean): Found {
  return {
    history: { ...history, traces: history.traces.filter(isKept) },
    letters: letters.filter(isKept),
    heads: heads.filter(isKept),
  };
}

const tracesOf = ({ history, letters, heads }: Found): Trace[] => [...history.traces, ...letters, ...heads];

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

/**
 * A raw line break in a text cuts a revision into several letters, and only the first shows its page. Gives the ids of
 * the others: those that follow it in its file, show no page, and end in one that closes the object.
 */
async function restOfLines(log: Log, isOwn: (trace: Trace) => boolean): Promise<string[]> {
  const found: string[] = [];
  let open: { file: string; line: number; ids: string[] } | undefined;
  for await (const record of log.scan('dead-letters')) {
    const letter = readLetter(record.value);
    if (!letter || !('file' in letter.position)) continue;
    const [{ file, line }, traces] = [letter.position, letterTraces(record.value)];
    const isClosed = letter.value.trimEnd().endsWith('}');
    const isNext = open?.file === file && line > open.line && !letter.value.trimStart().startsWith('{');
    if (open && isNext && traces.every(({ pageId }) => pageId === undefined)) {
      open = { file, line, ids: [...open.ids, letterId(record)] };
      if (isClosed) found.push(...open.ids);
    } else {
      open = traces.some(isOwn) ? { file, line, ids: [] } : undefined;
    }
    if (isClosed) open = undefined;
  }
  return found;
}

/** Works out what to bar, and changes nothing. `name` is `source:pageId`, or else a title. */
export async function planPurge(stores: Stores, name: string, revisionId?: string): Promise<PurgePlan> {
  const erasures = new Erasures(stores.log);
  await erasures.catchUp();
  const named = await find(stores, name);
  const page = onlyPage(name, tracesOf(named), erasures.all());
  const key = pageKey(page);
  const earlier = erasures.all().filter((erasure) => pageKey(erasure.page) === key);
  const keyed = key === name ? named : await find(stores, key);
  const titles = sortedUnion([
    ...earlier.map((erasure) => erasure.titles),
    [...tracesOf(named), ...tracesOf(keyed)]
      .filter((trace) => isOfPage(trace, { page, titles: [digest(name)] }))
      .flatMap(({ title }) => (title === undefined ? [] : digest(title))),
  ]);
  const isOwn = (trace: Trace): boolean => isOfPage(trace, { page, titles });
  const found = only(keyed, isOwn);

  const isTarget = (trace: Trace): boolean => revisionId === undefined || trace.revisionId === revisionId;
  const targets = [...tracesOf(found), ...earlier.map(headTrace)].filter(isTarget);
  const letters = await restOfLines(stores.log, (trace) => isOwn(trace) && isTarget(trace));
  const now = new Date();
  const bar =
    revisionId === undefined
      ? barPage(found.history, found.heads, [...found.letters, ...earlier.map(headTrace)], now.getTime())
      : barRevision(targets, revisionId);
  const scope = revisionId === undefined ? 'page' : 'revision';
  return {
    erasure: { v: 1, at: now.toISOString(), page, ...bar, scope, titles, ...(letters.length && { letters }) },
    seen: targets.length > 0,
  };
}

/** A refused revision never was the current one, so purging it alone must leave the current one standing. */
function barRevision(traces: Trace[], revisionId: string): Pick<Erasure, 'version'> {
  const versions = traces.filter(({ refused }) => !refused).map(suppression);
  return { version: versions.sort(compareVersions).at(-1) ?? suppression({ revisionId }) };
}
