import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ModelSpec, type ModelFiles } from '../../schemas/model.js';
import { checkWeights } from '../../src/model/model-files.js';
import { partsOf } from '../../src/model/parts.js';
import { UsageError } from '../../src/ports/errors.js';

const [SPEC_FILE, WEIGHTS_FILE] = ['model.json', 'weights.bin.gz'];

/** Throws `UsageError` unless the folder holds a whole model that this version can read. */
export function readModelFolder(folder: string): ModelFiles {
  try {
    const json: unknown = JSON.parse(new TextDecoder().decode(readFileSync(join(folder, SPEC_FILE))));
    const { data: spec, error } = ModelSpec.safeParse(json);
    const field = error?.issues[0]?.path.join('.');
    if (!spec)
      throw new Error(
        field === 'v'
          ? 'its format is not one that this factstream reads'
          : `${SPEC_FILE} has a wrong "${field}"`,
      );
    const model = { spec, weights: readFileSync(join(folder, WEIGHTS_FILE)) };
    const { own, base } = partsOf(model);
    checkWeights(own);
    if (base) checkWeights(base);
    return model;
  } catch (error) {
    const reason =
      (error as NodeJS.ErrnoException).code === 'ENOENT'
        ? `it lacks ${SPEC_FILE} or ${WEIGHTS_FILE}`
        : (error as Error).message;
    throw new UsageError(`${folder} is not a model folder (${reason}): "factstream model export" writes one`);
  }
}

export function writeModelFolder(folder: string, { spec, weights }: ModelFiles): void {
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, WEIGHTS_FILE), weights);
    writeFileSync(join(folder, SPEC_FILE), `${JSON.stringify(spec, null, 2)}\n`);
  } catch (error) {
    throw new UsageError(`Cannot write the model to ${folder}: ${(error as Error).message}`);
  }
}
