import { availableParallelism } from 'node:os';
import { memoize, range } from 'es-toolkit';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Tensors } from '../../../connectors/tensors/index.js';
import type { Device } from '../../../connectors/tensors/devices.js';
import { DeviceChoice } from '../../../connectors/tensors/device-choice.js';
import { EncoderChoice } from '../../../connectors/tensors/encoder-choice.js';
import { Serving } from '../../../connectors/tensors/serving.js';
import { TensorProcess } from '../../../connectors/tensors/tensor-process.js';
import { pack } from '../../../schemas/codec.js';
import type { LabelledPage } from '../../../schemas/groups.js';
import { TRAINING_DEFAULTS } from '../../../src/app/settings.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { PageReader } from '../../../src/extract/page-reader.js';
import { en } from '../../../src/lang/en/index.js';
import { isHeldOut } from '../../../src/train/sample.js';
import { pageReader, starterFiles } from '../../support/encoder.js';
import { parsed } from '../../support/pages.js';
import { labelledPainters, painter, PAINTS } from '../../support/painters.js';

const native = Boolean(process.env.FACTSTREAM_TEST_NATIVE);
const painters = await labelledPainters(16);
const pages = [...painters.filter((page) => !isHeldOut(page)).slice(0, 6), ...painters.filter(isHeldOut)];

function open(device: Device) {
  const tensors = new Tensors(device, SILENT);
  onTestFinished(() => tensors.close());
  return tensors;
}

async function train(tensors: Tensors, { from = starterFiles, own = pages } = {}) {
  const sample = own.map((groups, n) => {
    const { page, version } = parsed({ pageId: n, text: '' });
    return pack({ v: 2, page, version, groups });
  });
  const settings = { ...TRAINING_DEFAULTS, seed: 1, steps: 12 };
  return (await tensors.train({ sample, from, settings }, () => {}))!;
}

const firstRound = memoize((device: Device) => train(open(device)));

describe.for(['wasm', 'cpu'] as const)('on %s', (device) => {
  test.skipIf(device === 'cpu' && !native)(
    'the path in use is named, and a seed repeats a round to the bit',
    async () => {
      const tensors = open(device);
      expect(await tensors.probe()).toMatch(
        device === 'wasm' ? /^WebAssembly, as --device/ : /fused LSTM, on the CPU, as --device/,
      );
      const [first, again] = [await firstRound(device), await train(tensors)];
      expect(Buffer.compare(first.model.weights, again.model.weights)).toBe(0);
      expect(again.model.spec).toEqual(first.model.spec);
    },
  );
});

test('a round gives a whole model, and the gate refuses a next one whose training labels are poisoned', async () => {
  const device = native ? 'cpu' : 'wasm';
  const tensors = open(device);
  const { model, report, samples } = await firstRound(device);
  expect([report.promoted, samples[0].page]).toEqual([true, expect.stringMatching(/^test:\d+$/)]);
  const { candidates } = await tensors.read(model, parsed(painter(50).fields));
  expect(candidates.some(({ property, extracted }) => property === PAINTS && extracted)).toBe(true);

  const poisoned = (page: LabelledPage) => {
    const birthplace = page.things.findIndex(
      ({ mentions }, n) => n !== page.subject && mentions[0].sentence === 0,
    );
    return { ...page, labels: page.labels.map((label) => ({ ...label, value: birthplace, mains: [0] })) };
  };
  const next = await train(tensors, {
    from: model,
    own: pages.map((page) => (isHeldOut(page) ? page : poisoned(page))),
  });
  expect(next.report.promoted).toBe(false);
  expect(next.report.score.triples).toBeLessThan(next.report.servingScore.triples - 0.1);
});

test('damaged weights are a usage error, and the reader goes on', async () => {
  const [tensors, page] = [open('wasm'), parsed(painter(0).fields)];
  const damaged = { ...starterFiles, weights: starterFiles.weights.subarray(0, 99) };
  await expect(tensors.read(damaged, page)).rejects.toThrow(UsageError);
  expect((await tensors.read(starterFiles, page)).candidates).not.toEqual([]);
});

test('a long page is read by several processes as it is in this one', async () => {
  const sections = range(40).map((n) => `== Part ${n} ==\n${painter(n).fields.text.repeat(3)}`);
  const page = parsed({ ...painter(0).fields, text: sections.join('\n\n') });
  const { candidates } = await open('wasm').read(starterFiles, page);
  expect(candidates.some(({ extracted }) => extracted)).toBe(true);
  expect(candidates).toEqual((await pageReader().read(page)).candidates);
});

test('a damaged encoder is a usage error, which starts no process for each window that waits', async () => {
  const text = range(300)
    .map((n) => `== Part ${n} ==\nShe painted.`)
    .join('\n\n');
  const damaged = { ...starterFiles, encoder: { ...starterFiles.encoder, 'pairs.onnx': new Uint8Array(9) } };
  const fork = vi.fn((role) => new TensorProcess(role, SILENT));
  const processes = { fork, end: (child) => child.kill() };
  const serving = new Serving(processes, () => fork('tensor'), new EncoderChoice('cpu', processes, SILENT));
  const { readWindow, ...served } = serving.of(damaged);
  const windows = vi.fn(readWindow);
  const reading = new PageReader({ ...served, readWindow: windows }, en).read(
    parsed({ title: 'Runa Holm', text }),
  );
  await expect(reading).rejects.toThrow(/The model is damaged/);
  await Promise.allSettled(windows.mock.results.map(({ value }) => value));
  expect(windows.mock.calls.length).toBeGreaterThan(100);
  expect(fork.mock.calls.length).toBeLessThanOrEqual(availableParallelism());
});

test('processes that are killed while they are idle fail no page', async () => {
  const children: TensorProcess[] = [];
  onTestFinished(() => children.forEach((child) => child.kill()));
  const processes = {
    fork: (role) => children[children.push(new TensorProcess(role, SILENT)) - 1],
    end() {},
  };
  const choice = new DeviceChoice('wasm', processes, SILENT);
  const serving = new Serving(processes, () => choice.start(), new EncoderChoice('wasm', processes, SILENT));
  const read = () => new PageReader(serving.of(starterFiles), en).read(parsed(painter(0).fields));
  const before = await read();
  expect(children).toHaveLength(2);
  for (const child of children) child.kill();
  await vi.waitFor(() => expect(children.some(({ isRunning }) => isRunning)).toBe(false), 30_000);
  expect(await read()).toEqual(before);
});

test('a process that ends fails the calls in hand, and those that come later', async () => {
  const child = new TensorProcess('tensor', SILENT);
  const inHand = child.calls.start('wasm');
  child.kill();
  await expect(inHand).rejects.toThrow('the tensor process ended');
  await expect(child.calls.serve(starterFiles)).rejects.toThrow('the tensor process ended');
});
