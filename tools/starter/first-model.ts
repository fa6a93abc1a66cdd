import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Calibrations } from '../../schemas/decoder.js';
import { EncoderSpec } from '../../schemas/encoder.js';
import type { ModelFiles, ModelSpec } from '../../schemas/model.js';
import { encodeModel, hashOfEncoder } from '../../src/core/model/files.js';
import { blankSpec } from '../../src/core/model/profiles.js';
import { growModel, type WeightName } from '../../src/core/model/weights.js';
import { Random } from '../../src/core/random.js';

function filesIn(folder: string): Record<string, Buffer> {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
}

/** The model of what the recipe exported: its pair scorer, and an extractor that corrects nothing yet. */
export function firstModel(exported: string, calibration: unknown): ModelFiles {
  const encoder = filesIn(join(exported, 'encoder'));
  const { properties, qualifiers } = EncoderSpec.parse(JSON.parse(String(encoder['encoder.json'])));
  const spec: ModelSpec = {
    ...blankSpec('stream', hashOfEncoder(encoder)),
    properties: properties.map((property) => ({ ...property, tuned: true, taught: [], roles: [] })),
    roles: qualifiers,
    calibration: Calibrations.parse(calibration),
  };
  const model = growModel(spec, undefined, new Random(0));
  for (const [name, bytes] of Object.entries(filesIn(join(exported, 'weights'))))
    model.weights[name as WeightName].set(new Float32Array(new Uint8Array(bytes).buffer));
  return { ...encodeModel(model), encoder };
}
