import type { ModelsMessage, RoundReport } from '../../schemas/model.js';
import { MODELS_KEPT, parseModelsMessage } from '../model/registry.js';
import type { Log } from '../ports/log.js';

/** A model that served, or a round that the gate refused. */
export interface ModelEntry extends Pick<ModelsMessage, 'at' | 'restores'> {
  /** A refused round has none. */
  epoch?: number;
  event: 'promoted' | 'refused' | 'imported' | 'rolled-back' | 'amended';
  /** A kept model's weights are still in the log. */
  state?: 'serving' | 'kept';
  round?: RoundReport;
}

export async function listModels(log: Log): Promise<ModelEntry[]> {
  const entries: ModelEntry[] = [];
  const served: ModelEntry[] = [];
  for await (const record of log.read('models')) {
    const { epoch, at, manifest, round, restores, amends } = parseModelsMessage(record);
    if (!manifest) entries.push({ at, event: 'refused', round });
    if (!manifest || epoch <= (served.at(-1)?.epoch ?? 0)) continue;
    const entry: ModelEntry = {
      epoch,
      at,
      event: round ? 'promoted' : restores ? 'rolled-back' : amends ? 'amended' : 'imported',
      restores,
      round,
    };
    entries.push(entry);
    served.push(entry);
  }
  for (const entry of served.slice(-MODELS_KEPT)) entry.state = entry === served.at(-1) ? 'serving' : 'kept';
  return entries;
}
