import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ModelSpec, type EncoderFiles, type ModelFiles } from '../../schemas/model.js';
import { retiredModel, type RetiredModel } from '../../src/train/models/format-1.js';
import { checkWeights, hashOfEncoder } from '../../src/core/model/files.js';
import { UsageError } from '../../src/core/ports/errors.js';

const [SPEC_FILE, WEIGHTS_FILE, ENCODER_FOLDER] = ['model.json', 'weights.bin.gz', 'encoder'];
/** Only these are read, so that what a file manager or an older export leaves beside them does no harm. */
const ENCODER_FILES = [
  'encoder.json',
  'vocab.txt',
  ...['pieces', 'encoder', 'encoder-gpu', 'mentions', 'pairs', 'roles', 'layers'].map(
    (graph) => `${graph}.onnx`,
  ),
];

function readFile(folder: string, name: string): Buffer {
  if (!existsSync(join(folder, name))) throw new Error(`it lacks ${name}`);
  return readFileSync(join(folder, name));
}

function readJson(folder: string): unknown {
  const text = new TextDecoder().decode(readFile(folder, SPEC_FILE));
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${SPEC_FILE} is not JSON`);
  }
}

function readSpec(folder: string): ModelSpec {
  const { data: spec, error } = ModelSpec.safeParse(readJson(folder));
  if (spec) return spec;
  const field = error.issues[0]?.path.join('.');
  throw new Error(
    field === 'v'
      ? 'its format is not one that this factstream reads'
      : `${SPEC_FILE} has a wrong "${field}"`,
  );
}

function readWeights(folder: string, spec: ModelSpec): Buffer {
  const weights = readFile(folder, WEIGHTS_FILE);
  try {
    checkWeights({ spec, weights });
  } catch (error) {
    throw new Error(`${WEIGHTS_FILE} is damaged, or another model's: ${(error as Error).message}`, {
      cause: error,
    });
  }
  return weights;
}

/** Git may have checked the text files out with other line endings. */
function withLineFeeds(files: Record<string, Buffer>): EncoderFiles {
  const restored = (name: string, bytes: Buffer): Buffer =>
    name.endsWith('.onnx') ? bytes : Buffer.from(bytes.toString().replaceAll('\r\n', '\n'));
  return Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, restored(name, bytes)]));
}

function readEncoder(folder: string, hash: string): EncoderFiles {
  const files = Object.fromEntries(
    ENCODER_FILES.map((name) => [name, readFile(folder, `${ENCODER_FOLDER}/${name}`)]),
  );
  const encoder = [files, withLineFeeds(files)].find((each) => hashOfEncoder(each) === hash);
  if (!encoder) throw new Error(`a file in ${ENCODER_FOLDER}/ is damaged, or another model's`);
  return encoder;
}

function inModelFolder<T>(folder: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new UsageError(
      `${folder} is not a model folder (${(error as Error).message}): "factstream model export" writes one`,
    );
  }
}

/** Throws `UsageError` unless the folder holds a whole model that this version can run. */
export function readModelFolder(folder: string): ModelFiles {
  return inModelFolder(folder, () => {
    const spec = readSpec(folder);
    return { spec, weights: readWeights(folder, spec), encoder: readEncoder(folder, spec.encoder) };
  });
}

/** What the folder's model knew, if it is of a format that can no longer run. */
export function readRetiredFolder(folder: string): RetiredModel | undefined {
  return inModelFolder(folder, () => retiredModel(readJson(folder), readFile(folder, WEIGHTS_FILE)));
}

export function writeModelFolder(folder: string, { spec, weights, encoder }: ModelFiles): void {
  try {
    mkdirSync(join(folder, ENCODER_FOLDER), { recursive: true });
    for (const [name, bytes] of Object.entries(encoder))
      writeFileSync(join(folder, ENCODER_FOLDER, name), bytes);
    writeFileSync(join(folder, WEIGHTS_FILE), weights);
    writeFileSync(join(folder, SPEC_FILE), `${JSON.stringify(spec, null, 2)}\n`);
  } catch (error) {
    throw new UsageError(`Cannot write the model to ${folder}: ${(error as Error).message}`);
  }
}
