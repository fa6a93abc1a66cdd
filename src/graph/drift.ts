import type { LogIdentity } from '../../schemas/identity.js';
import type { ModelRegistry } from '../train/models/registry.js';
import { UsageError } from '../core/ports/errors.js';
import type { GraphBrowser, GraphState } from '../core/ports/graph.js';
import { BUILDERS, type Log } from '../core/ports/log.js';
import { readLogIdentity } from '../log/identity.js';

export interface PairedStores {
  log: Log;
  graph: Pick<GraphBrowser, 'state'>;
  models: Pick<ModelRegistry, 'epoch'>;
}

/** How a log and a graph stand to each other. */
export interface Comparison {
  recorded: LogIdentity | undefined;
  state: GraphState;
  /** How many revisions the builders have got past. */
  consumed: number;
  /** Whether the log ever gave a graph a page. `consumed` can't tell: it lags after a kill, and retention raises it. */
  hasBuilt: boolean;
  /** The graph holds what this log never built. */
  isForeign: boolean;
  /** The graph may lack what this log has built. */
  isBehind: boolean;
}

export const FOREIGN_GRAPH =
  'The graph was built from another log, or from a later state of this one. Name its own log with --data or --kafka, ' +
  'or give this deployment a graph of its own. If that log is gone, "run" or "build" with --rebuild takes the graph over';

export const LOST_GRAPH =
  'The graph lacks what this log has built: it is a new one, another one, or an older copy';

export async function compareStores({ log, graph, models }: PairedStores): Promise<Comparison> {
  // Each is read before the one that a running builder moves first, so none can seem to be ahead.
  const recorded = await readLogIdentity(log);
  const state = await graph.state();
  const written = await log.progress('page-facts', BUILDERS);
  const hasBuilt = written.consumed + written.lag > 0;
  const [{ consumed, lag }, epoch] = [await log.progress('revisions', BUILDERS), await models.epoch()];
  const { graphId, logId, built } = state.identity;
  const named = recorded ?? (await readLogIdentity(log));
  // A graph of format 1 names no log. It is this one's if this one has built, and into no other.
  const isOwn = logId === null ? hasBuilt && !recorded?.graphId : logId === named?.logId;
  return {
    recorded,
    state,
    consumed,
    hasBuilt,
    isForeign: !state.isEmpty && (!isOwn || built > consumed + lag || state.epoch > epoch),
    isBehind: recorded?.graphId
      ? recorded.graphId !== graphId || recorded.built > (state.isEmpty ? 0 : built)
      : state.isEmpty && hasBuilt && consumed > 0,
  };
}

/** What an operator should know, if the two have drifted apart. */
export async function findDrift(stores: PairedStores): Promise<string | undefined> {
  const { isForeign, isBehind, hasBuilt } = await compareStores(stores);
  if (isForeign) return FOREIGN_GRAPH;
  return isBehind && hasBuilt
    ? `${LOST_GRAPH}. Name the right one with --data or --neo4j, or start "run" or "build" to fill this one`
    : undefined;
}

/** For a command that changes the graph, and is no builder. */
export async function assertOwnGraph(stores: PairedStores): Promise<void> {
  if ((await compareStores(stores)).isForeign) throw new UsageError(FOREIGN_GRAPH);
}

/** For a purge, which in any other graph would report success and leave the text where it is. */
export async function assertNoDrift(stores: PairedStores): Promise<void> {
  const drift = await findDrift(stores);
  if (drift) throw new UsageError(drift);
}
