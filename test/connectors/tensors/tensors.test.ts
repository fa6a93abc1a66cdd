import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readModelFolder } from '../../../connectors/files/model-folder.js';
import { Tensors } from '../../../connectors/tensors/index.js';
import type { Device } from '../../../connectors/tensors/protocol.js';
import { pack, unpack } from '../../../schemas/codec.js';
import { GroupsMessage } from '../../../schemas/groups.js';
import type { ModelFiles } from '../../../schemas/model.js';
import { NOISE } from '../../../scripts/sample/phrasings.js';
import { isHeldOut } from '../../../src/model/training/held-out.js';
import { UsageError } from '../../../src/ports/errors.js';
import { SILENT } from '../../../src/ports/logger.js';
import { demo } from '../../support/cli.js';
import { labelledSample } from '../../support/labelled.js';

const native = Boolean(process.env.FACTSTREAM_TEST_NATIVE);
const { messages, pages } = await labelledSample();
const sample = messages.map(({ value }) => value);
let model: ModelFiles;

beforeAll(async () => void (model = readModelFolder((await demo()).model)), 300_000);

function open(device: Device) {
  const tensors = new Tensors(device, SILENT);
  onTestFinished(() => tensors.close());
  return tensors;
}

const train = async (device: Device, steps: number, { seed = 1 } = {}) =>
  (await open(device).train(
    {
      sample,
      settings: { seed, steps, maxDropShare: 0.3, filter: 'sde', profile: 'stream', words: 'clusters' },
    },
    () => {},
  ))!;

describe.for(['wasm', 'cpu'] as const)('on %s', (device) => {
  const onDevice = test.skipIf(device === 'cpu' && !native);

  onDevice('says which path is in use, and why', async () => {
    expect(await open(device).probe()).toMatch(
      device === 'wasm' ? /^WebAssembly, as --device/ : /fused LSTM, on the CPU, as --device/,
    );
  });

  onDevice('a seed repeats a round to the bit', async () => {
    const [first, again, other] = [
      await train(device, 6),
      await train(device, 6),
      await train(device, 6, { seed: 2 }),
    ];
    expect(Buffer.compare(first.model.weights, again.model.weights)).toBe(0);
    expect(Buffer.compare(first.model.weights, other.model.weights)).not.toBe(0);
  });
});

describe.skipIf(!native)('the native path', () => {
  test('learns the sample, while the filter drops as many labels of each property as were planted wrong', async () => {
    const { report } = await train('cpu', 150);
    expect(report.score.triples).toBeGreaterThan(0.9);
    expect(report.score.qualifiers).toBeGreaterThan(0.8);
    const planted = new RegExp(NOISE.map((phrasing) => phrasing.replace(/<\w+>/g, '.+')).join('|'));
    const wrong = pages
      .filter((page) => !isHeldOut(page))
      .flatMap(({ labels, candidates, sentences }) =>
        labels.filter(({ candidate }) => planted.test(sentences[candidates[candidate]!.main]!.text)),
      );
    expect(wrong.length).toBeGreaterThan(30);
    for (const { property, dropped } of report.filter)
      expect(dropped, property).toBe(wrong.filter((label) => label.property === property).length);
  });

  test('takes the same first training steps as WebAssembly', async () => {
    const [fused, portable] = [await train('cpu', 6), await train('wasm', 6)];
    fused.report.losses.forEach((loss, i) => expect(loss).toBeCloseTo(portable.report.losses[i]!, 2));
  });

  test('reads with a model from WebAssembly as WebAssembly does', async () => {
    const read = async (device: Device) =>
      (await open(device).read(model, [pages[0]!])).flat().filter(({ confidence }) => confidence > 0.5);
    const [fused, portable] = [await read('cpu'), await read('wasm')];
    expect(portable.length).toBeGreaterThan(2);
    expect(fused).toMatchObject(
      portable.map(({ candidate, selected, confidence }) => ({
        candidate,
        selected,
        confidence: expect.closeTo(confidence, 3),
      })),
    );
  });
});

test('damaged weights are a usage error, and the reader goes on', async () => {
  const tensors = open('wasm');
  await expect(
    tensors.read({ ...model, weights: model.weights.subarray(0, 99) }, [pages[0]!]),
  ).rejects.toThrow(UsageError);
  expect((await tensors.read(model, [pages[0]!])).flat().length).toBeGreaterThan(0);
});

test('the gate refuses a round whose training labels are poisoned', async () => {
  const swapped = { P69: 'P108', P108: 'P69' };
  const poisoned = messages.map(({ value }) => {
    const message = unpack(GroupsMessage, value);
    if (!isHeldOut(message.groups!))
      for (const label of message.groups!.labels) label.property = swapped[label.property] ?? label.property;
    return pack(message);
  });
  const settings = {
    seed: 1,
    steps: 48,
    maxDropShare: 0.3,
    filter: 'sde',
    profile: 'stream',
    words: 'clusters',
  } as const;
  const { report } = (await open(native ? 'cpu' : 'wasm').train(
    { sample: poisoned, serving: model, settings },
    () => {},
  ))!;
  expect(report.promoted).toBe(false);
  expect(report.score.triples).toBeLessThan(report.servingScore.triples - 0.1);
});
