import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openSqliteLog } from '../../../connectors/embedded/sqlite-log.js';
import type { Topic } from '../../../schemas/topics.js';
import { ModelRegistry } from '../../../src/train/models/registry.js';
import { readModelHistory } from '../../../src/train/models/history.js';
import { hashOfEncoder } from '../../../src/core/model/files.js';
import { promotedRates, roundsOf } from '../../../src/monitor/filter-rates.js';
import { OutageError } from '../../../src/core/ports/errors.js';
import type { Log } from '../../../src/core/ports/log.js';
import { collect } from '../../connectors/log.contract.js';
import { modelFiles, roundReport } from '../../support/models.js';
import { scratchFolder } from '../../support/scratch.js';

function open() {
  const log = openSqliteLog(join(scratchFolder(), 'log.sqlite'));
  onTestFinished(() => log.close());
  return { log, registry: new ModelRegistry(log) };
}

const chunksIn = (log: Log, topic: Topic = 'model-weights') => collect(log.read(topic));
const newEncoder = () => ({ 'encoder.onnx': randomBytes(2_000_000), 'vocab.txt': randomBytes(10) });

test('a model travels in chunks under 1 MB, and another worker gets it whole', async () => {
  const { log, registry } = open();
  const files = modelFiles(randomBytes(2_500_000));
  expect(await registry.serving()).toBeUndefined();
  await registry.record(files, roundReport(true));
  expect((await chunksIn(log)).map(({ value }) => value.length < 1_000_000)).toEqual([true, true, true]);
  const serving = await new ModelRegistry(log).serving();
  expect(serving?.epoch).toBe(1);
  expect(Buffer.compare(serving!.files.weights, files.weights)).toBe(0);
});

test('a refused round is recorded, and leaves the epoch and the filter rates as they were', async () => {
  const { log, registry } = open();
  const epochs = [];
  for (const promoted of [true, false, true])
    epochs.push((await registry.record(modelFiles(), roundReport(promoted))).epoch);
  expect(epochs).toEqual([1, 1, 2]);
  const history = await readModelHistory(log);
  expect({
    epoch: history.epoch,
    rounds: roundsOf(history).length,
    filter: promotedRates(history),
  }).toMatchObject({
    epoch: 2,
    rounds: 3,
    filter: [1, 2].map((epoch) => ({ property: 'P19', epoch, seen: 10, dropped: 2 })),
  });
});

test('a starting model is adopted once, not again after training from it, and again after another', async () => {
  const { registry } = open();
  const [first, second] = [modelFiles(), modelFiles()];
  const after = async (step: Promise<unknown>) => step.then(() => registry.epoch());
  expect([
    await after(registry.adopt(first)),
    await after(registry.adopt(first)),
    await after(registry.record(modelFiles(), roundReport(true))),
    await after(registry.adopt(first)),
    await after(registry.adopt(second)),
    await after(registry.adopt(first)),
  ]).toEqual([1, 1, 2, 2, 3, 4]);
});

test('chunks with no manifest are no model, and a manifest with no chunks is refused', async () => {
  const { log, registry } = open();
  await log.append('model-weights', [{ key: 'left by a killed trainer', value: randomBytes(10) }]);
  expect(await registry.epoch()).toBe(0);
  await registry.adopt(modelFiles());
  await log.trim('model-weights', 2);
  await expect(new ModelRegistry(log).serving()).rejects.toThrow('missing from the model-weights topic');
});

test('only the weights of the last five models are kept', async () => {
  const { log, registry } = open();
  for (let i = 0; i < 9; i++) await registry.adopt(modelFiles());
  expect((await chunksIn(log)).length).toBe(5);
});

test('an encoder is stored once and held once, and outlasts the weights that first came with it', async () => {
  const { log, registry } = open();
  const [encoder, worker] = [newEncoder(), new ModelRegistry(log)];
  await registry.adopt(modelFiles(undefined, encoder));
  const first = await worker.serving();
  for (let i = 0; i < 7; i++)
    await new ModelRegistry(log).record(modelFiles(undefined, encoder), roundReport(true));
  expect(await chunksIn(log, 'model-chunks')).toHaveLength(4);
  expect((await worker.serving())?.files.encoder).toBe(first?.files.encoder);
  const fresh = await new ModelRegistry(log).serving();
  expect([fresh?.epoch, hashOfEncoder(fresh!.files.encoder)]).toEqual([8, hashOfEncoder(encoder)]);
});

test('a rollback brings an earlier encoder back, without storing it again', async () => {
  const { log, registry } = open();
  const [earlier, later] = [newEncoder(), newEncoder()];
  for (const encoder of [earlier, later]) await registry.adopt(modelFiles(undefined, encoder));
  await registry.rollBack();
  expect(hashOfEncoder((await new ModelRegistry(log).serving())!.files.encoder)).toBe(hashOfEncoder(earlier));
  expect(await chunksIn(log, 'model-chunks')).toHaveLength(8);
});

test('an encoder that an outage cut short is completed, and one that lacks a chunk is refused', async () => {
  const { log, registry } = open();
  const files = modelFiles(undefined, newEncoder());
  let appends = 0;
  const append: Log['append'] = (...given) =>
    ++appends > 2 ? Promise.reject(new OutageError('down')) : log.append(...given);
  await expect(new ModelRegistry({ ...log, append }).adopt(files)).rejects.toThrow('down');
  await registry.adopt(files);
  expect(await chunksIn(log, 'model-chunks')).toHaveLength(4);
  await log.trim('model-chunks', 1);
  await expect(new ModelRegistry(log).serving()).rejects.toThrow('missing from the model-chunks topic');
});

test('each rollback goes a model further back, as a new epoch that a restart does not undo', async () => {
  const { log, registry } = open();
  const [imported, second, third] = [modelFiles(), modelFiles(), modelFiles()];
  await registry.adopt(imported);
  await registry.record(second, roundReport(true));
  await registry.record(modelFiles(), roundReport(false));
  await registry.record(third, roundReport(true));
  expect([await registry.rollBack(), await registry.rollBack()]).toEqual([
    { epoch: 4, restores: 2 },
    { epoch: 5, restores: 1 },
  ]);
  await expect(registry.rollBack()).rejects.toThrow('no earlier model');
  await expect(registry.rollBack(1)).rejects.toThrow('serves already');
  await registry.rollBack(3);
  await expect(registry.rollBack(1)).rejects.toThrow('has the weights of: 2, 3, 4, 5, 6');

  const restarted = new ModelRegistry(log);
  await restarted.adopt(imported);
  expect(await restarted.serving()).toEqual({ epoch: 6, files: third });
  expect(
    (await readModelHistory(log)).entries.map(({ epoch, event, state, restores }) =>
      [epoch, event, state, restores].join(' ').trim(),
    ),
  ).toEqual([
    '1 imported',
    '2 promoted kept',
    'refused',
    '3 promoted kept',
    '4 rolled-back kept 2',
    '5 rolled-back kept 1',
    '6 rolled-back serving 3',
  ]);
});

test('a rollback passes over a model that was rolled back and an amendment, and keeps the constraints', async () => {
  const { registry } = open();
  const good = modelFiles();
  await registry.adopt(good);
  await registry.record(modelFiles(), roundReport(true));
  await registry.rollBack();
  await registry.record(modelFiles(), roundReport(true));
  const constraints = [{ type: 'one-owner', property: 'P1', source: 'user', strength: 1 } as const];
  await registry.amend({ constraints });
  expect(await registry.rollBack()).toEqual({ epoch: 6, restores: 1 });
  expect((await registry.serving())?.files).toMatchObject({
    weights: good.weights,
    spec: { decoder: { constraints } },
  });
});

test('a round does not undo a rollback that came while it ran', async () => {
  const { registry } = open();
  await registry.adopt(modelFiles());
  const { epoch: since } = await registry.record(modelFiles(), roundReport(true), 1);
  const { epoch } = await registry.rollBack();
  expect([since, await registry.record(modelFiles(), roundReport(true), since)]).toEqual([
    2,
    { epoch, promoted: false },
  ]);
});

test('a promotion that an outage cut short is not recorded again as a refused round', async () => {
  const { log, registry } = open();
  const files = modelFiles();
  const cutShort = new ModelRegistry({ ...log, trim: () => Promise.reject(new OutageError('down')) });
  await expect(cutShort.record(files, roundReport(true), 0)).rejects.toThrow('down');
  expect(await registry.record(files, roundReport(true), 0)).toEqual({ epoch: 1, promoted: true });
  expect((await readModelHistory(log)).entries.map(({ event }) => event)).toEqual(['promoted']);
});

/** A registry whose next manifest is overtaken: `rival` runs once its chunks are in the log. */
function overtaken(log: Log, rival: () => Promise<unknown>) {
  const rivals = [rival];
  const append: Log['append'] = async (topic, messages) => {
    const offset = await log.append(topic, messages);
    if (topic === 'model-weights') await rivals.pop()?.();
    return offset;
  };
  return new ModelRegistry({ ...log, append });
}

test('two workers that start together from one model make one epoch, and keep its weights', async () => {
  const { log, registry } = open();
  const files = modelFiles();
  await overtaken(log, () => registry.adopt(files)).adopt(files);
  expect(await new ModelRegistry(log).serving()).toEqual({ epoch: 1, files });
});

test("of two trainers' models that were measured against the same one, only the first serves", async () => {
  const { log, registry } = open();
  const first = modelFiles();
  const second = overtaken(log, () => registry.record(first, roundReport(true), 0));
  expect(await second.record(modelFiles(), roundReport(true), 0)).toEqual({ epoch: 1, promoted: false });
  expect(await new ModelRegistry(log).serving()).toEqual({ epoch: 1, files: first });
  expect((await readModelHistory(log)).entries.map(({ event }) => event)).toEqual(['promoted', 'refused']);
});

test('a starting model or a decoder that a promotion overtakes follows it, and a rollback says so', async () => {
  const { log, registry } = open();
  const [start, promoted] = [modelFiles(), modelFiles()];
  const racing = () => overtaken(log, () => registry.record(promoted, roundReport(true)));
  await racing().adopt(start);
  expect(await registry.serving()).toEqual({ epoch: 2, files: start });
  await racing().amend({ constraints: [{ type: 'one-owner', property: 'P1', source: 'user', strength: 1 }] });
  expect(await registry.serving()).toMatchObject({
    epoch: 4,
    files: { weights: promoted.weights, spec: { decoder: { constraints: [{ property: 'P1' }] } } },
  });
  await expect(racing().rollBack()).rejects.toThrow('Another model came to serve meanwhile');
});
