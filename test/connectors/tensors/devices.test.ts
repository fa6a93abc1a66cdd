import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Tensors } from '../../../connectors/tensors/index.js';
import { DeviceChoice } from '../../../connectors/tensors/device-choice.js';
import { NATIVE_PACKAGE, nativeEnvironment } from '../../../connectors/tensors/native-home.js';
import { TensorProcess } from '../../../connectors/tensors/tensor-process.js';
import type { Device } from '../../../connectors/tensors/devices.js';
import { encodeModel } from '../../../src/core/model/files.js';
import { isOfLayer, type Model } from '../../../src/core/model/weights.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { starterFiles } from '../../support/encoder.js';
import { parsed } from '../../support/pages.js';
import { labelledPainters, painter } from '../../support/painters.js';
import { scratchFolder } from '../../support/scratch.js';
import { examplesOf, narrowModel } from '../../support/training.js';

const native = Boolean(process.env.FACTSTREAM_TEST_NATIVE);
const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';
const isTestable = native && existsSync(SWIFTSHADER);
if (!isTestable && process.env.CI === 'true')
  throw new Error(`CI tests WebGPU, but ${SWIFTSHADER} is missing`);
process.env.VK_ICD_FILENAMES = SWIFTSHADER;
// Chromium has a Vulkan loader too.
process.env.LD_LIBRARY_PATH = [process.env.LD_LIBRARY_PATH, dirname(SWIFTSHADER)].filter(Boolean).join(':');

const pages = await labelledPainters(3);
const starts = { stream: narrowModel(pages, 'stream'), small: narrowModel(pages, 'small') };

const opened: Tensors[] = [];
const open = (device: Device) => opened[opened.push(new Tensors(device, SILENT)) - 1]!;
afterAll(() => Promise.all(opened.map((tensors) => tensors.close())));
afterEach(() => void vi.unstubAllEnvs());

type Steps = { loss: number; gradients: Record<string, Float32Array>; losses: number[]; model: Model };

/** On one sentence group, through the transformer layers where the model has them. */
async function stepsOn(device: Device, model: Model, steps = 0): Promise<Steps> {
  const [{ example }] = (await examplesOf(model, pages.slice(0, 1))).positives;
  return deserialize(
    execFileSync(process.execPath, ['test/support/take-step.js', device], {
      input: serialize({
        model,
        examples: [{ ...example, views: [example.views[0], example.views.at(-1)] }],
        steps,
      }),
      env: nativeEnvironment(),
      maxBuffer: Infinity,
    }),
  );
}

const distance = (a: Float32Array, b?: Float32Array) =>
  Math.sqrt(a.reduce((total, value, i) => total + (value - (b ? b[i]! : 0)) ** 2, 0));

test.skipIf(!native)(
  'native TensorFlow trains the transformer layers and their places, and the loss falls',
  async () => {
    const { losses, model } = await stepsOn('cpu', starts.stream, 3);
    expect(losses).toEqual(losses.toSorted((a, b) => b - a));
    expect(losses[2]).toBeLessThan(0.98 * losses[0]);
    for (const name of ['places', ...Object.keys(model.weights).filter(isOfLayer)])
      expect(distance(model.weights[name], starts.stream.weights[name]), name).toBeGreaterThan(0);
  },
);

const others = isTestable ? (['wasm', 'webgpu'] as const) : (['wasm'] as const);

describe.skipIf(!native)(`on ${others.join(' and ')}`, () => {
  test.for([
    ['stream', 'projectKernel1'],
    ['small', 'forwardKernel'],
  ] as const)("the loss and gradients of the %s profile are the CPU's", async ([profile, deepest]) => {
    const start = starts[profile];
    const expected = await stepsOn('cpu', start);
    expect(Object.keys(expected.gradients)).toEqual(expect.arrayContaining([deepest, 'roleHiddenKernel']));
    for (const device of others) {
      const step = await stepsOn(device, start);
      expect(step.loss / expected.loss).toBeCloseTo(1, 3);
      expect(Object.keys(step.gradients).sort()).toEqual(Object.keys(expected.gradients).sort());
      for (const [name, gradient] of Object.entries(expected.gradients))
        expect(distance(gradient, step.gradients[name]), `${name} on ${device}`).toBeLessThanOrEqual(
          2e-3 * distance(gradient),
        );
    }
  });

  test('a model reads as on the CPU', async () => {
    // A pair scorer that lets every pair through to the extractor.
    const weights = { ...starts.stream.weights, scorer: starts.stream.weights.scorer.map(() => 0) };
    const files = { ...encodeModel({ ...starts.stream, weights }), encoder: starterFiles.encoder };
    const page = parsed({ ...painter(0).fields, text: 'She painted [[Saltby]]. She left in 1901.' });
    const logitsOn = async (device: Device) =>
      (await open(device).read(files, page)).candidates.flatMap(
        ({ extracted }) => extracted?.correction ?? [],
      );
    const expected = await logitsOn('cpu');
    expect(new Set(expected).size).toBeGreaterThan(1);
    for (const device of others)
      expect(await logitsOn(device), device).toEqual(expected.map((logit) => expect.closeTo(logit, 2)));
  });

  test.skipIf(!isTestable)('auto passes a software adapter over', async () => {
    vi.stubEnv('CUDA_VISIBLE_DEVICES', '-1');
    expect(await open('auto').probe()).toMatch(/on the CPU, as it finds no GPU/);
  });
});

test.for([
  ['stalls', 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)', /no answer/],
  ['crashes', "process.kill(process.pid, 'SIGKILL')", /SIGKILL/],
] as const)(
  'auto goes on aloud without a CUDA that %s, and does not try it again',
  async ([fault, code, reason]) => {
    const home = scratchFolder();
    mkdirSync(join(home, 'node_modules', NATIVE_PACKAGE), { recursive: true });
    const binding = `if (process.env.CUDA_VISIBLE_DEVICES !== '-1') ${code}; throw new Error('no library');`;
    writeFileSync(join(home, 'node_modules', NATIVE_PACKAGE, 'index.js'), binding);
    vi.stubEnv('FACTSTREAM_NATIVE_HOME', home);
    vi.stubEnv('CUDA_VISIBLE_DEVICES', '0');
    const [children, warn] = [[] as TensorProcess[], vi.fn()];
    onTestFinished(() => children.forEach((child) => child.kill()));
    const choice = new DeviceChoice(
      'auto',
      {
        fork: () => children[children.push(new TensorProcess('tensor', SILENT)) - 1],
        end: (child) => child.kill(),
      },
      { ...SILENT, warn },
      fault === 'stalls' ? 2 : 200,
    );
    await choice.start();
    expect(choice.description).toMatch(/^WebAssembly/);
    expect(warn.mock.calls[0][0]).toMatch(new RegExp(`${reason.source}.* without cuda`));
    if (fault === 'stalls') return;
    await choice.start();
    expect([children.length, warn.mock.calls.length]).toEqual([3, 1]);
  },
);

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
