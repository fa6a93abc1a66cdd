// Hands the model and the inputs to the PyTorch twin.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { uniq } from 'es-toolkit';
import { PROFILES } from '../../../src/core/model/profiles.js';
import type { View } from '../../../src/extract/features.js';
import { bucketsOf } from '../../../src/extract/network/buckets.js';
import { groupLength } from '../../../src/extract/network/classifier.js';
import { positionRows } from '../../../src/extract/network/positions.js';
import { blocksByLength } from '../../../src/extract/network/sentence-encoder.js';
import {
  hasLayers,
  inputsOf,
  seededModel,
  STATES,
  type TaskRound,
  type TwinProfile,
  type WorkloadBatch,
} from './workload.js';

/** JSON has no shared objects, so views and sentences go by number. The blocks and buckets are the product's own. */
function numbered({ groups, slots, ...targets }: WorkloadBatch, profile: TwinProfile): object {
  const { position, hidden } = PROFILES[profile].sizes;
  const views = groups.flat();
  const sentenceOf = (view: View): View =>
    (!position && !hasLayers(profile) && views.find(({ tokens }) => tokens === view.tokens)) || view;
  const numberOf = (view: View): number => views.indexOf(view);
  return {
    ...targets,
    views: views.map(({ tokens: { bags, pieces }, states, ...view }, i) => ({
      ...view,
      tokens: bags,
      stateRow: Number(pieces?.key ?? 0),
      pieces: states ? [] : (pieces?.tokens ?? []),
      sentence: numberOf(sentenceOf(views[i]!)),
      positions: positionRows([views[i]!]),
    })),
    blocks: hasLayers(profile)
      ? []
      : blocksByLength(uniq(views.map(sentenceOf))).map((block) => block.map(numberOf)),
    buckets: bucketsOf(groups.map(groupLength), hidden),
    groups: groups.map((group) => group.map(numberOf)),
    slots: slots.map((slot) => ({ ...slot, view: numberOf(slot.view) })),
  };
}

export const twinInputs = (profile: TwinProfile, round: TaskRound): object[][] =>
  inputsOf(profile, round).map((batches) => batches.map((batch) => numbered(batch, profile)));

export function writeTwinFiles(profile: TwinProfile, folder: string): void {
  const { model, shapes } = seededModel(profile);
  const check = twinInputs(profile, { task: 'check' }).flat();
  writeFileSync(join(folder, 'states.bin'), STATES);
  writeFileSync(join(folder, 'workload.json'), JSON.stringify({ ...PROFILES[profile], shapes, check }));
  writeFileSync(
    join(folder, 'weights.bin'),
    Buffer.concat(shapes.map(([name]) => new Uint8Array(model.weights[name].buffer))),
  );
}
