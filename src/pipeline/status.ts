import { sum } from '../lists.js';
import { parseModelsMessage } from '../model/registry.js';
import type { GraphCounts, GraphReader } from '../ports/graph.js';
import type { Log } from '../ports/log.js';
import { readDeadLetters } from './dead-letters.js';

/** The consumer groups. */
export const [BUILDERS, TRAINERS] = ['build', 'train'];

export interface FilterRate {
  property: string;
  /** The model that these labels trained. */
  epoch: number;
  seen: number;
  dropped: number;
}

export interface Status extends GraphCounts {
  /** Revisions that `build` has processed, and those that still wait for it. */
  revisions: number;
  lag: number;
  deadLetters: number;
  model: { epoch: number; rounds: number };
  /** Summed over all epochs. */
  filter: { seen: number; dropped: number };
}

export interface ModelHistory {
  epoch: number;
  /** Refused rounds count too. */
  rounds: number;
  filter: FilterRate[];
}

export async function readModelHistory(log: Log): Promise<ModelHistory> {
  const history: ModelHistory = { epoch: 0, rounds: 0, filter: [] };
  for await (const record of log.read('models')) {
    const { epoch, manifest, round } = parseModelsMessage(record);
    if (round) history.rounds++;
    if (!manifest || epoch <= history.epoch) continue;
    history.epoch = epoch;
    history.filter.push(
      ...(round?.filter ?? []).map(({ property, seen, dropped }) => ({ property, epoch, seen, dropped })),
    );
  }
  return history;
}

export async function readStatus(log: Log, graph: GraphReader): Promise<Status> {
  const { consumed, lag } = await log.progress('revisions', BUILDERS);
  const { epoch, rounds, filter } = await readModelHistory(log);
  let [deadLetters, setAside] = [0, 0];
  for await (const { position } of readDeadLetters(log)) {
    deadLetters++;
    if ('topic' in position && position.topic === 'revisions') setAside++;
  }
  return {
    revisions: Math.max(0, consumed - setAside),
    lag,
    deadLetters,
    ...(await graph.counts()),
    model: { epoch, rounds },
    filter: { seen: sum(filter.map(({ seen }) => seen)), dropped: sum(filter.map(({ dropped }) => dropped)) },
  };
}
