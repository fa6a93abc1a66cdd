import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { Tensors } from '../../../connectors/tensors/index.js';
import { nativeEnvironment } from '../../../connectors/tensors/native-home.js';
import type { Device } from '../../../connectors/tensors/protocol.js';
import { encodeModel } from '../../../src/model/model-files.js';
import { Random } from '../../../src/random.js';
import { nextSpec } from '../../../src/model/training/signatures.js';
import { growModel, type Model } from '../../../src/model/weights.js';
import { UsageError } from '../../../src/ports/errors.js';
import { SILENT } from '../../../src/ports/logger.js';
import { labelledSample } from '../../support/labelled.js';

const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';
const isTestable = Boolean(process.env.FACTSTREAM_TEST_NATIVE) && existsSync(SWIFTSHADER);
if (!isTestable && process.env.CI === 'true')
  throw new Error(`CI tests WebGPU, but ${SWIFTSHADER} is missing`);
process.env.VK_ICD_FILENAMES = SWIFTSHADER;
// Chromium has a Vulkan loader too.
process.env.LD_LIBRARY_PATH = [process.env.LD_LIBRARY_PATH, dirname(SWIFTSHADER)].filter(Boolean).join(':');

const { pages } = await labelledSample();
const random = new Random(1);
const spec = nextSpec(pages, undefined);
const start = growModel(
  { ...spec, sizes: { ...spec.sizes, featureRows: 512, pairRows: 64, roleRows: 64 } },
  undefined,
  random,
);
for (const table of [start.weights.words, start.weights.positions, start.weights.contexts])
  table.forEach((_, i) => (table[i] = random.next() - 0.5));
// A screen that passes every candidate on to the extractor.
start.weights.pairOutputs.fill(1);

const opened: Tensors[] = [];
const open = (device: Device) => opened[opened.push(new Tensors(device, SILENT)) - 1]!;
afterAll(() => Promise.all(opened.map((tensors) => tensors.close())));
afterEach(() => void vi.unstubAllEnvs());

type Step = { loss: number; gradients: Record<string, Float32Array>; model: Model };
const steps: Partial<Record<Device, Step>> = {};
const stepOn = (device: Device): Step =>
  (steps[device] ??= deserialize(
    execFileSync(process.execPath, ['test/support/take-step.js', device], {
      input: serialize({ model: start, pages }),
      env: nativeEnvironment(),
      maxBuffer: Infinity,
    }),
  ));

const distance = (a: Float32Array, b?: Float32Array) =>
  Math.sqrt(a.reduce((total, value, i) => total + (value - (b ? b[i]! : 0)) ** 2, 0));

describe.skipIf(!isTestable)('with a software adapter', () => {
  test.for(['webgpu', 'wasm'] as const)("a training step on %s is the CPU's", (device) => {
    const [expected, step] = [stepOn('cpu'), stepOn(device)];
    expect(step.loss / expected.loss).toBeCloseTo(1, 4);
    expect(Object.keys(step.gradients).sort()).toEqual(Object.keys(expected.gradients).sort());
    expect(Object.keys(step.gradients)).toEqual(
      expect.arrayContaining(['words', 'forwardKernel', 'roleHiddenKernel']),
    );
    for (const [name, gradient] of Object.entries(expected.gradients)) {
      expect(distance(gradient, step.gradients[name]) / distance(gradient), name).toBeLessThan(1e-3);
      const [before, after] = [start.weights[name], expected.model.weights[name]];
      expect(distance(after, step.model.weights[name]) / distance(after, before), name).toBeLessThan(0.02);
    }
  });

  test('a model that was trained on one device reads alike on all', async () => {
    const page = { ...pages[0]!, candidates: pages[0]!.candidates.slice(0, 4) };
    const readers = { cpu: open('cpu'), wasm: open('wasm'), webgpu: open('webgpu') };
    const scores = async (reader: Tensors, model: Model) =>
      (await reader.read(encodeModel(model), [page])).flat().map(({ scores }) => scores.extractor!);
    const expected = await scores(readers.cpu, stepOn('cpu').model);
    const alike = expected.map((score) => expect.closeTo(score, 2));
    expect(expected.length).toBeGreaterThan(2);
    expect(await scores(readers.cpu, start)).not.toEqual(alike);
    for (const [trainer, reader] of [
      ['webgpu', 'cpu'],
      ['webgpu', 'wasm'],
      ['cpu', 'webgpu'],
      ['wasm', 'cpu'],
    ] as const)
      expect(await scores(readers[reader], stepOn(trainer).model), `${trainer} on ${reader}`).toEqual(alike);
  });

  test('auto passes it over', async () => {
    vi.stubEnv('CUDA_VISIBLE_DEVICES', '-1');
    expect(await open('auto').probe()).toMatch(/on the CPU, as it finds no GPU/);
  });
});

test.skipIf(process.platform !== 'linux').for(['cuda', 'webgpu'] as const)(
  '--device %s is an error where there is none',
  async (device) => {
    vi.stubEnv('CUDA_VISIBLE_DEVICES', '-1');
    vi.stubEnv('VK_ICD_FILENAMES', '/nowhere.json');
    const error = await open(device)
      .probe()
      .catch((error: unknown) => error);
    expect(error).toBeInstanceOf(UsageError);
    expect(String(error)).toContain(`--device ${device}: `);
  },
);
