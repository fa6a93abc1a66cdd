// Hands the model and the inputs to the PyTorch twin.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bucketsOf } from '../../../dist/src/extract/network/buckets.js';
import { groupLength } from '../../../dist/src/extract/network/classifier.js';
import { positionRows } from '../../../dist/src/extract/network/positions.js';
import { blocksByLength } from '../../../dist/src/extract/network/sentence-encoder.js';
import { PROFILES } from '../../../dist/src/core/model/profiles.js';
import { inputsOf, seededModel } from './workload.js';

/** JSON has no shared objects, so views and sentences go by number. The blocks and buckets are the product's own. */
function numbered({ groups, slots, ...targets }, { position, hidden }) {
  const views = groups.flat();
  const sentenceOf = (view) => (position ? view : views.find(({ tokens }) => tokens === view.tokens));
  const numberOf = (view) => views.indexOf(view);
  return {
    ...targets,
    views: views.map((view) => ({
      ...view,
      tokens: view.tokens.bags,
      sentence: numberOf(sentenceOf(view)),
      positions: positionRows([view]),
    })),
    blocks: blocksByLength([...new Set(views.map(sentenceOf))]).map((block) => block.map(numberOf)),
    buckets: bucketsOf(groups.map(groupLength), hidden),
    groups: groups.map((group) => group.map(numberOf)),
    slots: slots.map((slot) => ({ ...slot, view: numberOf(slot.view) })),
  };
}

export function twinInputs(profile, request) {
  return inputsOf(profile, request).map((batches) =>
    batches.map((batch) => numbered(batch, PROFILES[profile].sizes)),
  );
}

export function writeTwinFiles(profile, folder) {
  const { model, shapes } = seededModel(profile);
  const [check] = twinInputs(profile, { task: 'check' });
  writeFileSync(join(folder, 'workload.json'), JSON.stringify({ ...PROFILES[profile], shapes, check }));
  const weights = shapes.map(([name]) => new Uint8Array(model.weights[name].buffer));
  writeFileSync(join(folder, 'weights.bin'), Buffer.concat(weights));
}
