import type { ModelsMessage, RoundReport } from '../../../schemas/model.js';
import { readModelsRecord, type ModelsRecord } from './format-1.js';
import type { Log } from '../../core/ports/log.js';
import { TopicFollower } from '../../log/topic-follower.js';
import { MODELS_KEPT } from './registry.js';

/** A model that served, or a round that the gate refused. */
export interface ModelEntry extends Pick<ModelsMessage, 'at' | 'restores' | 'standsIn'> {
  /** A refused round has none. */
  epoch?: number;
  event: 'promoted' | 'refused' | 'imported' | 'rolled-back' | 'amended';
  /** A kept model's weights are still in the log. */
  state?: 'serving' | 'kept';
  /** It is of an earlier format, and can't run. */
  retired?: true;
  round?: RoundReport;
}

/** What the `models` topic tells, as of the last `catchUp`. */
export class ModelHistory {
  /** The one that serves, or 0. */
  epoch = 0;
  readonly #entries: ModelEntry[] = [];
  readonly #follower: TopicFollower;

  constructor(log: Log) {
    this.#follower = new TopicFollower(log, 'models', (record) => this.#add(readModelsRecord(record)));
  }

  async catchUp(): Promise<this> {
    await this.#follower.catchUp();
    return this;
  }

  get entries(): ModelEntry[] {
    const kept = this.#entries.filter(({ epoch }) => epoch).slice(-MODELS_KEPT);
    return this.#entries.map((entry) =>
      kept.includes(entry) ? { ...entry, state: entry.epoch === this.epoch ? 'serving' : 'kept' } : entry,
    );
  }

  #add({ epoch, at, manifest, retired, round, restores, amends, standsIn }: ModelsRecord): void {
    // Of two trainers' models with one epoch, the second never served.
    if ((manifest ?? retired) && epoch > this.epoch) {
      const event = round ? 'promoted' : restores ? 'rolled-back' : amends ? 'amended' : 'imported';
      this.#entries.push({
        epoch: (this.epoch = epoch),
        at,
        event,
        restores,
        standsIn,
        retired: retired && true,
        round,
      });
    } else if (round) this.#entries.push({ at, event: 'refused', round });
  }
}

export const readModelHistory = (log: Log): Promise<ModelHistory> => new ModelHistory(log).catchUp();
