import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaNode } from 'execa';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { cacheFolder } from '../../../connectors/files/folders.js';
import { EncoderChoice } from '../../../connectors/tensors/encoder-choice.js';
import { TensorProcess } from '../../../connectors/tensors/tensor-process.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { encoder, starter, starterFiles } from '../../support/encoder.js';
import { scratchFolder } from '../../support/scratch.js';

const [HOME, SWIFTSHADER] = [cacheFolder('gpu-test'), '/usr/lib/chromium/vk_swiftshader_icd.json'];
const isTestable = process.env.CI === 'true' || [HOME, SWIFTSHADER].every(existsSync);
afterEach(() => void vi.unstubAllEnvs());

function choiceOf(device, fork, limitSeconds?: number) {
  const [info, warn] = [vi.fn(), vi.fn()];
  const choice = new EncoderChoice(
    device,
    { fork, end: (child) => child.kill() },
    { ...SILENT, info, warn },
    limitSeconds,
  );
  return { gpu: () => choice.gpuFor(starterFiles.encoder), warn };
}

function installed(code: string) {
  const folder = join(scratchFolder(), 'onnx/node_modules/onnxruntime-node');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'index.js'), code);
  vi.stubEnv('FACTSTREAM_NATIVE_HOME', join(folder, '../../..'));
}

test.skipIf(!isTestable)(
  'on WebGPU the encoder gives what it does on the CPU, but for rounding',
  async () => {
    const pieces = [101, 2016, 2003, 102];
    const { stdout } = await execaNode('test/support/encode-on-gpu.js', [JSON.stringify(pieces)], {
      env: {
        FACTSTREAM_NATIVE_HOME: HOME,
        VK_ICD_FILENAMES: SWIFTSHADER,
        LD_LIBRARY_PATH: dirname(SWIFTSHADER),
      },
    });
    const { states } = await encoder.encode(pieces, [0, 0, 0, 0], [{ first: 1, last: 1 }]);
    const errors = JSON.parse(stdout).map((state, i) => state - states[i]);
    expect(errors).toHaveLength(states.length);
    expect(Math.hypot(...errors) / Math.hypot(...states)).toBeLessThan(0.08);
  },
);

test.for([
  ['stalls', 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)', 'no answer', 2],
  ['crashes', "process.kill(process.pid, 'SIGKILL')", 'SIGKILL', 200],
] as const)('a GPU that %s is given up aloud, once', async ([, code, reason, limit]) => {
  installed(code);
  const fork = vi.fn(() => {
    const child = new TensorProcess('encoder', SILENT);
    onTestFinished(() => child.kill());
    return child;
  });
  const { gpu, warn } = choiceOf('cuda', fork, limit);
  expect([await gpu(), await gpu()]).toEqual([undefined, undefined]);
  expect(fork).toHaveBeenCalledOnce();
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(`stays on the CPU .cuda: .*${reason}`));
});

test('a GPU that fails after its trial is named, and the model is not called damaged', async () => {
  installed("throw new Error('out of memory')");
  const child = new TensorProcess('encoder', SILENT);
  onTestFinished(() => child.kill());
  await expect(child.calls.load(starter, starterFiles.encoder, 'cuda')).rejects.toThrow(
    /not load on cuda.*out of memory/,
  );
});

test.for([
  ['auto', { cuda: 1.5, webgpu: 6 }, 'webgpu'],
  ['auto', { cuda: 9, webgpu: 6 }, 'cuda'],
  ['auto', { cuda: 0.1, webgpu: 0.1 }, undefined],
  ['webgpu', { cuda: 9, webgpu: 0.1 }, 'webgpu'],
  ['cpu', { cuda: 9, webgpu: 9 }, undefined],
] as const)('--device %s, with the gains %o, encodes on %s', async ([device, gains, expected]) => {
  installed('');
  const fork = () => ({ calls: { tryGpu: async (_, gpu) => gains[gpu] }, kill() {} });
  expect(await choiceOf(device, fork).gpu()).toBe(expected);
});
