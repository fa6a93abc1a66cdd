import * as tf from '@tensorflow/tfjs-core';
import { describe, expect, test } from 'vitest';
import { PageFeatures, wordFeatures, type View } from '../../src/extract/features.js';
import { cosine } from '../../src/extract/logistic.js';
import { bucketsOf } from '../../src/extract/network/buckets.js';
import { classify, groupLength, type Classified } from '../../src/extract/network/classifier.js';
import { tokenStates } from '../../src/extract/network/layers.js';
import { ServedLayers } from '../../src/extract/network/served-layers.js';
import { encode } from '../../src/extract/network/pcnn.js';
import { roleLogits, roleSlots } from '../../src/extract/network/role-head.js';
import { encodeSentences } from '../../src/extract/network/sentence-encoder.js';
import { groupReader } from '../../src/extract/read-groups.js';
import { lookUpBags } from '../../src/extract/tensors/embedding.js';
import { addGradients, gradientsOf, withNetwork } from '../../src/extract/tensors/network.js';
import { range } from '../../src/core/lists.js';
import { decodeModel, encodeModel } from '../../src/core/model/files.js';
import { growModel, isOfLayer, isTable, shapes, type Model } from '../../src/core/model/weights.js';
import { hashText, Random } from '../../src/core/random.js';
import { extractorLoss } from '../../src/train/extractor-training.js';
import { pretrainWords } from '../../src/train/word-vectors.js';
import { encoder } from '../support/encoder.js';
import { labelledPainters } from '../support/painters.js';
import { examplesOf, narrowModel } from '../support/training.js';

const [pages, random] = [await labelledPainters(4), new Random(1)];

async function setUp(profile: Model['spec']['profile']) {
  const model = narrowModel(pages, profile);
  const examples = await examplesOf(model, pages);
  const batch = examples.all.map((example) => ({ example, views: example.views }));
  await new ServedLayers(model, encoder).serve(batch.flatMap(({ views }) => views));
  return { model, examples, batch };
}
const profiles = { stream: await setUp('stream'), small: await setUp('small'), paper: await setUp('paper') };
const unserved = (views: View[]) => views.map((view) => ({ ...view, states: undefined }));
const lengthOf = (vector: Float32Array) => Math.sqrt(vector.reduce((total, value) => total + value ** 2, 0));
const farthest = (a: Float32Array, b: Float32Array) =>
  a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

/** The gradients, and for each of those named the slope of the loss along it as a share of its length. */
function slopesOf({ spec, weights }: Model, lossOf, ofLayers: boolean, names?: string[]) {
  const { dense, tables } = gradientsOf({ spec, weights }, lossOf, undefined, ofLayers);
  const gradients = new Map<string, Float32Array>(dense);
  for (const [name, { rows, width }] of tables) {
    gradients.set(name, new Float32Array(weights[name].length));
    for (const [row, gradient] of rows) gradients.get(name)!.set(gradient, row * width);
  }
  const slopes = (names ?? [...gradients.keys()]).map((name) => {
    const gradient = gradients.get(name)!;
    const norm = Math.sqrt(gradient.reduce((sum, g) => sum + g * g, 0));
    // A faint gradient needs a longer step to show above rounding.
    const size = Math.min(0.1, 0.01 / norm);
    const lossAt = (step: number) => {
      const moved = { ...weights, [name]: weights[name].map((w, i) => w + (step * gradient[i]!) / norm) };
      return withNetwork({ spec, weights: moved }, (network) => lossOf(network).arraySync());
    };
    return [name, (lossAt(size) - lossAt(-size)) / (2 * size) / norm] as const;
  });
  return { reached: [...gradients.keys()], slopes };
}

describe.for(['stream', 'small', 'paper'] as const)('in the %s profile', (profile) => {
  const { model, examples, batch } = profiles[profile];

  test('the gradient of every weight matches the slope of the loss along it', () => {
    const { reached, slopes } = slopesOf(model, (network) => extractorLoss(network, examples, batch), false);
    const unused = profile === 'stream' ? /^(places|forwardBias|backwardBias)$|\d$/ : /^$/;
    const trained = shapes(model.spec).filter(
      ([name, [rows]]) => rows && !/policy|scorer/i.test(name) && !unused.test(name),
    );
    expect(reached.sort()).toEqual(trained.map(([name]) => name).sort());
    for (const [name, slope] of slopes) expect(slope, name).toBeCloseTo(1, 1);
  });

  test("the gradients of a batch's parts add up to its own", () => {
    const of = (some) => gradientsOf(model, (network) => extractorLoss(network, examples, some));
    const [whole, added] = [of(batch), addGradients(of(batch.slice(0, 2)), of(batch.slice(2)))];
    expect(added.loss).toBeCloseTo(whole.loss, 3);
    for (const [name, gradient] of whole.dense)
      expect(farthest(gradient, added.dense.get(name)!), name).toBeLessThan(1e-3);
    for (const [name, { rows }] of whole.tables)
      for (const [row, gradient] of rows)
        expect(farthest(gradient, added.tables.get(name)!.rows.get(row)!), name).toBeLessThan(1e-3);
  });

  test("a group's logits depend on its own sentences, and not on the batch that it is padded into", () => {
    const logitOf = (groups: View[][]) =>
      withNetwork(
        model,
        (network) => classify(network, encode(network, groups.flat()), groups).logits.dataSync()[0],
      );
    const [first, ...others] = batch.map(({ views }) => views);
    const alone = logitOf([first.slice(0, 1)]);
    expect(logitOf([first.slice(0, 1), ...others])).toBeCloseTo(alone, 4);
    expect(logitOf([first])).not.toBeCloseTo(alone, 4);
  });

  test('reading and training leave no tensor behind', async () => {
    const before = tf.memory().numTensors;
    const questions = batch.map(({ views }) => ({
      views: unserved(views),
      properties: [{ row: 0, isQualified: true }],
    }));
    expect(await groupReader(model, encoder)(questions)).toHaveLength(batch.length);
    gradientsOf(model, (network) => extractorLoss(network, examples, batch), random);
    expect(tf.memory().numTensors).toBe(before);
  });

  test('a model survives its files, and weights of another shape are refused', () => {
    const files = encodeModel(model);
    for (const [name, restored] of Object.entries(decodeModel(files).weights))
      expect(farthest(restored, model.weights[name]), name).toBeLessThanOrEqual(isTable(name) ? 1 / 254 : 0);
    const spec = { ...model.spec, roles: [...model.spec.roles, model.spec.roles[0]] };
    expect(() => decodeModel({ ...files, spec })).toThrow('bytes long');
  });
});

describe('the transformer layers', () => {
  const { examples, batch, model: start } = profiles.stream;
  const changed = Object.entries(start.weights).map(([name, values]) => [
    name,
    isOfLayer(name) ? values.map((value) => value + 0.02 * (random.next() - 0.5)) : values,
  ]);
  const model: Model = { ...start, weights: Object.fromEntries(changed) };
  const all = batch.flatMap(({ views }) => views);
  const served = async (views: View[], of = model) => {
    const own = unserved(views);
    await new ServedLayers(of, encoder).serve(own);
    return withNetwork(of, (network) => tokenStates(network, own).dataSync<'float32'>());
  };

  test('give the same states in TensorFlow.js and through ONNX, but for its rounding', async () => {
    const learning = withNetwork(model, (network) =>
      tokenStates(network, unserved(all)).dataSync<'float32'>(),
    );
    const deviation = (states: Float32Array) =>
      lengthOf(states.map((state, i) => state - learning[i])) / lengthOf(learning);
    expect(deviation(await served(all))).toBeLessThan(0.06);
    const placeless = { ...model, weights: { ...model.weights, places: model.weights.places.map(() => 0) } };
    for (const other of [start, placeless]) expect(deviation(await served(all, other))).toBeGreaterThan(0.15);
  });

  test('give a view exactly the same states whatever else is served', async () => {
    const alone = await served(all.slice(-1));
    expect((await served(all)).slice(-alone.length)).toEqual(alone);
  });

  test('have gradients that match the slope of the loss, as have the places that they are told', () => {
    const own = [{ ...batch[0], views: unserved(batch[0].views) }];
    const names = ['places', 'projectKernel1', 'mixedKernel1', 'expandBias1', 'contractKernel2'];
    const { reached, slopes } = slopesOf(
      model,
      (network) => extractorLoss(network, examples, own),
      true,
      names,
    );
    expect(reached).toEqual(expect.arrayContaining(Object.keys(model.weights).filter(isOfLayer)));
    for (const [name, slope] of slopes) expect(slope, name).toBeCloseTo(1, 1);
  });

  test('are stored to one part in 256, and then lose no more', () => {
    const stored = decodeModel(encodeModel(model));
    const [exact, rounded] = [model, stored].map(({ weights }) => weights.expandKernel2);
    expect(farthest(exact, rounded)).toBeGreaterThan(0);
    expect(exact.every((weight, i) => Math.abs(rounded[i] - weight) <= Math.abs(weight) / 256)).toBe(true);
    expect(farthest(decodeModel(encodeModel(stored)).weights.expandKernel2, rounded)).toBe(0);
  });
});

describe('a model of several properties', () => {
  const { model: single, batch } = profiles.small;
  const properties = range(3).map((n) => ({ ...single.spec.properties[0], id: `P${n}` }));
  const model = growModel({ ...single.spec, properties }, single, random);
  for (const kernel of [model.weights.outputKernel])
    kernel.forEach((_, i) => (kernel[i] = random.next() - 0.5));

  test('scores groups that are cut into buckets, and asked for some properties, as it does alone', () => {
    const views = batch.flatMap(({ views }) => views);
    const long = range(40).map((i) => views[i % views.length]);
    const groups = [views.slice(0, 1), long, ...views.map((view) => [view])];
    const asked = groups.map((_, i) => [[2, 0], [1]][i % 2]);
    expect(bucketsOf(groups.map(groupLength), model.spec.sizes.hidden).length).toBeGreaterThan(1);
    withNetwork(model, (network) => {
      const encoded = encode(network, views);
      const rolesOf = (classified: Classified, group: number) =>
        roleLogits(network, encoded, classified, roleSlots(classified.groups[group], group, 0)).dataSync();
      const together = classify(network, encoded, groups, asked);
      together.logits.arraySync().forEach((logits, i) => {
        const alone = classify(network, encoded, [groups[i]]).logits.dataSync();
        asked[i].forEach((property, column) => expect(logits[column]).toBeCloseTo(alone[property], 4));
      });
      expect([...rolesOf(together, 1)]).toEqual(
        [...rolesOf(classify(network, encoded, [long]), 0)].map((logit) => expect.closeTo(logit, 4)),
      );
    });
  });

  test('that gains one and loses one scores the others as before', () => {
    const added = { ...properties[0], id: 'P999' };
    const grown = growModel({ ...model.spec, properties: [...properties.slice(1), added] }, model, random);
    const { views } = batch[0];
    const [before, after] = [model, grown].map((each) =>
      withNetwork(
        each,
        (network) => classify(network, encode(network, views), [views]).logits.arraySync()[0],
      ),
    );
    expect(after).toEqual([...before.slice(1).map((logit) => expect.closeTo(logit, 5)), 0]);
  });
});

test("only in the paper's profile does the BiLSTM see where the entities stand", () => {
  const [view] = profiles.small.batch[0].views;
  const views = [view, { ...view, valueAt: view.valueAt ? 0 : 1 }];
  const [shared, apart] = [profiles.small, profiles.paper].map(({ model }) =>
    withNetwork(model, (network) => encodeSentences(network, views).states.arraySync()),
  );
  expect([shared.length, apart.length]).toEqual([view.tokens.bags.length, 2 * view.tokens.bags.length]);
  expect(apart[0]).not.toEqual(apart[shared.length]);
});

test('pre-training brings together the words that stand in like places', () => {
  const frames = [
    (n: number) => `w${n % 7} was ${random.pick(['born', 'raised'])} in town x${n % 11} near y${n % 13}`,
    (n: number) => `z${n % 7} then graduated from college u${n % 11} with v${n % 13}`,
  ];
  const sentences = range(1500).map((n) => ({ text: frames[n % 2](n), section: '' }));
  const features = new PageFeatures({
    sentences,
    things: [[{ sentence: -1, start: 0, end: 1, kind: 'other' }]],
  });
  const texts = sentences.map((_, main) => features.views({ subject: 0, value: 0, main })[0].tokens);
  const { spec } = profiles.small.model;
  const fresh = growModel(
    { ...spec, sizes: { ...spec.sizes, words: { rows: 4096, width: 16 } } },
    undefined,
    random,
  );
  pretrainWords(fresh, texts, random);
  const vectorOf = (word: string) => lookUpBags(fresh.weights.words, 16, [wordFeatures(word).map(hashText)]);
  const likeness = (a: string, b: string) => cosine(vectorOf(a), vectorOf(b));
  expect(likeness('born', 'raised')).toBeGreaterThan(likeness('born', 'graduated') + 0.2);
});
