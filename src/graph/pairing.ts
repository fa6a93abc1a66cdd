import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LogIdentity } from '../../schemas/identity.js';
import { UsageError } from '../core/ports/errors.js';
import type { Graph } from '../core/ports/graph.js';
import { BUILDERS, type Log } from '../core/ports/log.js';
import type { Logger } from '../core/ports/logger.js';
import { adoptJoins } from './review/adopt-joins.js';
import { adoptVerdicts } from './review/review.js';
import { Verdicts } from './review/verdicts.js';
import { compareStores, FOREIGN_GRAPH, LOST_GRAPH, type Comparison, type PairedStores } from './drift.js';
import { Erasures } from './erasure/erasures.js';
import { identifyLog, recordLogIdentity } from '../log/identity.js';

/** Long enough for a builder that was killed to have left its group. */
const PATIENCE = { tries: 15, waitMs: 1000 };

export interface BuilderStores extends PairedStores {
  graph: Graph;
}

/** A group that has never read stands at the oldest record that is kept. */
async function hasEveryRevision(log: Log): Promise<boolean> {
  return (await log.progress('revisions', 'none')).consumed === 0;
}

/** An older copy of the graph has missed the purges since. */
async function repeatPurges({ log, graph }: BuilderStores): Promise<void> {
  const erasures = new Erasures(log);
  await erasures.catchUp();
  for (const { page, version } of erasures.all()) await graph.erasePage({ page, version });
  if (erasures.all().length) await graph.scrub();
}

/** Undefined if another worker was in the way. The log's record comes last, so that a start which is killed is repeated. */
async function pair(
  stores: BuilderStores,
  found: Comparison,
  isForced: boolean,
): Promise<LogIdentity | undefined> {
  const { log, graph } = stores;
  const { state, isForeign, isBehind } = found;
  const rebuilds = isForeign || isBehind;
  if (rebuilds) {
    if (!(await log.rewind('revisions', BUILDERS)) || !(await log.rewind('verdicts', BUILDERS)))
      return undefined;
    const verdicts = new Verdicts(log);
    for (const adopt of isForeign ? [adoptVerdicts, adoptJoins] : []) await adopt({ log, graph, verdicts });
    if (!state.isEmpty) await repeatPurges(stores);
  }
  const [own, before] = [await identifyLog(log), state.identity];
  const isTaken = isForeign || (before.logId ?? own.logId) !== own.logId;
  const isBound = await graph.bind(before, {
    ...before,
    logId: own.logId,
    generation: before.generation + Number(isTaken),
    ...((rebuilds || isTaken) && { built: 0 }),
    ...(isTaken && state.isEmpty && { knowledgeBase: null }),
  });
  if (!isBound) return undefined;
  if (!rebuilds && own.graphId === before.graphId) return own;
  const paired = {
    ...own,
    graphId: before.graphId,
    built: 0,
    ...(rebuilds && { rewoundAt: Date.now() }),
    ...(isForced && { intake: randomUUID() }),
  };
  await recordLogIdentity(log, paired);
  return paired;
}

/**
 * A builder's first step. A graph that is behind its log is filled from the log's start. Where that can't make it
 * right, or the graph is another log's, it throws `UsageError` and changes nothing, unless `rebuild` is set.
 */
export async function pairStores(
  stores: BuilderStores,
  logger: Logger,
  rebuild = false,
): Promise<LogIdentity> {
  for (let tries = 0; tries < PATIENCE.tries; tries++) {
    const found = await compareStores(stores);
    const { isForeign, isBehind, hasBuilt } = found;
    const isShort = isBehind && hasBuilt && !(await hasEveryRevision(stores.log));
    if (isForeign && !rebuild) throw new UsageError(FOREIGN_GRAPH);
    if (isShort && !rebuild)
      throw new UsageError(
        `${LOST_GRAPH}, and the log no longer has its oldest revisions. Name the right graph with --data or --neo4j, ` +
          'or restore it. Or else pass --rebuild, and give all the input again',
      );
    const paired = await pair(stores, found, isForeign || isShort);
    if (paired) {
      if (isForeign) logger.warn("The graph is now this log's, and every page that it holds is read again");
      else if (isBehind && hasBuilt) logger.warn(`${LOST_GRAPH}. It is built again from the log`);
      return paired;
    }
    await sleep(PATIENCE.waitMs);
  }
  throw new UsageError(
    'Other builders write this log to another graph. Give them all the same --neo4j, or stop them and start again',
  );
}

/** Notes in both stores how far the graph is built, which shows later if either was put back to an older copy. */
export async function recordProgress(stores: BuilderStores): Promise<void> {
  const { recorded, state, consumed, isForeign, isBehind } = await compareStores(stores);
  if (!recorded || isForeign || isBehind)
    throw new UsageError(
      'The log and the graph no longer belong together: start again, which mends that or says how to',
    );
  if (state.isEmpty || consumed <= recorded.built) return;
  await stores.graph.markBuilt(consumed);
  await recordLogIdentity(stores.log, { ...recorded, built: consumed });
}

/**
 * Makes every page stale if the graph was linked against another knowledge base than the one with this identity.
 * A graph of format 1 does not say, so then `mayBeNew` decides.
 */
export async function chooseKnowledgeBase(
  graph: Graph,
  { identity: knowledgeBase = '', mayBeNew }: { identity: string | undefined; mayBeNew: boolean },
  logger: Logger,
): Promise<void> {
  for (;;) {
    const { identity, isEmpty } = await graph.state();
    if (identity.knowledgeBase && !knowledgeBase && !isEmpty)
      throw new UsageError(
        "The graph's pages are linked to a knowledge base, and this worker has none: pass --wikidata or --kb",
      );
    const isOther =
      identity.knowledgeBase === null ? mayBeNew && !isEmpty : identity.knowledgeBase !== knowledgeBase;
    const generation = identity.generation + Number(isOther);
    if (!(await graph.bind(identity, { ...identity, knowledgeBase, generation }))) continue;
    if (isOther && !isEmpty) logger.info('The knowledge base is another, so every page is read again');
    return;
  }
}
