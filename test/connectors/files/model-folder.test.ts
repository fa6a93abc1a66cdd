import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  readModelFolder,
  readRetiredFolder,
  writeModelFolder,
} from '../../../connectors/files/model-folder.js';
import { packaged } from '../../../src/app/package.js';
import { hashOfEncoder } from '../../../src/core/model/files.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import { firstRelease } from '../../support/first-release.js';
import { scratchFolder } from '../../support/scratch.js';

const starter = readModelFolder(packaged('starter'));
const encoder = Object.fromEntries(
  Object.keys(starter.encoder).map((name) => [name, Buffer.from(`${name}\nends\n`)]),
);
const model = { ...starter, spec: { ...starter.spec, encoder: hashOfEncoder(encoder) }, encoder };

function written(folder = scratchFolder()) {
  writeModelFolder(folder, model);
  return { folder, pathOf: (name: string) => join(folder, name) };
}

test('stray files and the line endings of a checkout change nothing', () => {
  const { folder, pathOf } = written();
  for (const name of ['.DS_Store', 'encoder/.DS_Store', 'encoder/._encoder.onnx', 'encoder/stale.onnx'])
    writeFileSync(pathOf(name), 'stray');
  for (const name of ['model.json', 'encoder/encoder.json', 'encoder/vocab.txt'])
    writeFileSync(pathOf(name), readFileSync(pathOf(name), 'utf8').replaceAll('\n', '\r\n'));
  const { spec, encoder } = readModelFolder(folder);
  expect({ spec, encoder }).toEqual({ spec: model.spec, encoder: model.encoder });
});

test.each([
  ['model.json', 'model.json is not JSON'],
  ['weights.bin.gz', 'weights.bin.gz is damaged'],
  ['encoder/pairs.onnx', 'a file in encoder/ is damaged'],
])('a damaged or missing %s is named', (name, reason) => {
  const { folder, pathOf } = written();
  writeFileSync(pathOf(name), readFileSync(pathOf(name)).subarray(0, 5));
  expect(() => readModelFolder(folder)).toThrow(reason);
  rmSync(pathOf(name));
  expect(() => readModelFolder(folder)).toThrow(`it lacks ${name}`);
  expect(() => readModelFolder(folder)).toThrow(UsageError);
});

test('an export replaces a model of format 1, or a damaged one', () => {
  const folder = firstRelease().model;
  expect(readRetiredFolder(folder)?.properties).toContain('P69');
  appendFileSync(written(folder).pathOf('encoder/vocab.txt'), 'more');
  written(folder);
  expect([readRetiredFolder(folder), readModelFolder(folder).spec]).toEqual([undefined, model.spec]);
});
