import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from 'vitest';
import { startBackend } from '../../connectors/tensors/backend.js';
import { cosine } from '../../src/model/estimator/logistic.js';
import { bucketsOf } from '../../src/model/extractor/buckets.js';
import { classify, groupLength, type Classified } from '../../src/model/extractor/classifier.js';
import { encode } from '../../src/model/extractor/pcnn.js';
import { roleLogits, roleSlots } from '../../src/model/extractor/role-head.js';
import { encodeSentences } from '../../src/model/extractor/sentence-encoder.js';
import { PageFeatures, wordFeatures, type View } from '../../src/model/features.js';
import { hashText, Random } from '../../src/random.js';
import { readCandidates } from '../../src/model/reader.js';
import { lookUpBags } from '../../src/model/tensors/embedding.js';
import { gradientsOf, withNetwork } from '../../src/model/tensors/network.js';
import { Examples } from '../../src/model/training/examples.js';
import { extractorLoss } from '../../src/model/training/extractor-training.js';
import { nextSpec } from '../../src/model/training/signatures.js';
import { Targets } from '../../src/model/training/targets.js';
import { pretrainWords } from '../../src/model/training/word-vectors.js';
import { decodeModel, encodeModel } from '../../src/model/model-files.js';
import { denseShapes, growModel, isTable } from '../../src/model/weights.js';
import { labelledSample } from '../support/labelled.js';

await startBackend('wasm');
const { pages } = await labelledSample();
const spec = {
  ...nextSpec(pages, undefined),
  sizes: {
    featureRows: 512,
    embedding: 8,
    hidden: 8,
    filters: 4,
    window: 3,
    heads: 2,
    screen: 4,
    pairRows: 64,
    roleRows: 64,
  },
};
const examples = new Examples(pages, spec, new Targets(spec, pages));
const random = new Random(1);
function filledModel(of: typeof spec) {
  const filled = growModel(of, undefined, random);
  for (const table of [filled.weights.words, filled.weights.positions, filled.weights.contexts]) {
    table.forEach((_, i) => (table[i] = 2 * random.next() - 1));
  }
  return filled;
}
const model = filledModel(spec);
const batch = [
  ...random
    .shuffled(examples.positives.filter(({ label }) => label.roles.length))
    .slice(0, 3)
    .map(({ example }) => example),
  ...random.shuffled(examples.negatives).slice(0, 2),
].map((example) => ({
  example,
  views: new PageFeatures(example.page).views(example.candidate, example.candidate.supplementary.slice(0, 2)),
}));

const paperModel = filledModel({
  ...spec,
  profile: 'paper',
  sizes: { ...spec.sizes, position: 3, window: 5 },
});

test.for(['stream', 'paper'])(
  'in the %s profile, the gradient of every weight matches the slope of the loss along it',
  (profile) => {
    const { spec, weights } = profile === 'paper' ? paperModel : model;
    const { dense, tables } = gradientsOf({ spec, weights }, (network) =>
      extractorLoss(network, examples, batch),
    );
    const gradients = new Map<keyof typeof model.weights, Float32Array>(dense);
    for (const [name, { rows, width }] of tables) {
      gradients.set(name, new Float32Array(weights[name].length));
      for (const [row, gradient] of rows) gradients.get(name)!.set(gradient, row * width);
    }
    expect([...gradients.keys()].sort()).toEqual(
      [
        ...Object.entries(denseShapes(spec)).flatMap(([name, [rows]]) => (rows ? name : [])),
        'words',
        'positions',
        'contexts',
      ].sort(),
    );

    for (const [name, gradient] of gradients) {
      const norm = Math.sqrt(gradient.reduce((sum, g) => sum + g * g, 0));
      // A faint gradient needs a longer step to show above rounding.
      const STEP = Math.min(0.1, Math.max(0.01, 0.002 / norm));
      const lossAt = (step: number) => {
        const moved = { ...weights, [name]: weights[name].map((w, i) => w + (step * gradient[i]!) / norm) };
        return withNetwork({ spec, weights: moved }, (network) =>
          extractorLoss(network, examples, batch).arraySync(),
        );
      };
      expect((lossAt(STEP) - lossAt(-STEP)) / (2 * STEP) / norm, name).toBeCloseTo(1, 1);
    }
  },
);

test("a group's logits depend on its own sentences, and not on the batch that it is padded into", () => {
  const logitsOf = (groups: View[][]) =>
    withNetwork(
      model,
      (network) => classify(network, encode(network, groups.flat()), groups).logits.arraySync()[0]!,
    );
  const [first, ...others] = batch.map(({ views }) => views) as [View[], ...View[][]];
  const alone = logitsOf([first.slice(0, 1)]);
  logitsOf([first.slice(0, 1), ...others]).forEach((logit, i) => expect(logit).toBeCloseTo(alone[i]!, 4));
  expect(logitsOf([first])[0]).not.toBeCloseTo(alone[0]!, 4);
});

test('groups that are cut into buckets, and asked for some properties, score as they do alone', () => {
  const views = batch.flatMap(({ views }) => views);
  const long = Array.from({ length: 40 }, (_, i) => views[i % views.length]!);
  const groups = [views.slice(0, 1), long, ...views.map((view) => [view])];
  const asked = groups.map((_, i) => [[2, 0], [1]][i % 2]!);
  expect(bucketsOf(groups.map(groupLength), spec.sizes.hidden).length).toBeGreaterThan(1);
  withNetwork(model, (network) => {
    const encoded = encode(network, views);
    const rolesOf = (classified: Classified, group: number) =>
      roleLogits(network, encoded, classified, roleSlots(classified.groups[group]!, group, 0)).dataSync();
    const together = classify(network, encoded, groups, asked);
    together.logits.arraySync().forEach((logits, i) => {
      const alone = classify(network, encoded, [groups[i]!]).logits.dataSync();
      asked[i]!.forEach((property, column) => expect(logits[column]).toBeCloseTo(alone[property]!, 4));
    });
    expect([...rolesOf(together, 1)]).toEqual(
      [...rolesOf(classify(network, encoded, [long]), 0)].map((logit) => expect.closeTo(logit, 4)),
    );
  });
});

test("only in the paper's profile does the BiLSTM see where the entities stand", () => {
  const [view] = batch[0]!.views as [View];
  const views = [view, { ...view, valueAt: view.valueAt ? 0 : 1 }];
  const statesOf = (of: typeof model) =>
    withNetwork(of, (network) => encodeSentences(network, views).states.arraySync());
  const [shared, apart] = [statesOf(model), statesOf(paperModel)];
  expect([shared.length, apart.length]).toEqual([view.tokens.bags.length, 2 * view.tokens.bags.length]);
  expect(apart[0]).not.toEqual(apart[shared.length]);
});

test('pre-training brings together the words that stand in like places', () => {
  const sentences = pages.flatMap((page) =>
    page.candidates.map((candidate) => new PageFeatures(page).views(candidate)[0]!.tokens),
  );
  const fresh = growModel(
    { ...spec, sizes: { ...spec.sizes, featureRows: 4096, embedding: 16 } },
    undefined,
    random,
  );
  pretrainWords(fresh, sentences, random);
  const vectorOf = (word: string) => lookUpBags(fresh.weights.words, 16, [wordFeatures(word).map(hashText)]);
  const likeness = (a: string, b: string) => cosine(vectorOf(a), vectorOf(b));
  expect(likeness('born', 'raised')).toBeGreaterThan(likeness('born', 'graduated') + 0.2);
});

test('reading and training leave no tensor behind', () => {
  const before = tf.memory().numTensors;
  const credulous = {
    spec,
    weights: { ...model.weights, pairOutputs: model.weights.pairOutputs.map(() => 1) },
  };
  expect(readCandidates(credulous, [pages[0]!]).flat().length).toBeGreaterThan(0);
  gradientsOf(model, (network) => extractorLoss(network, examples, batch), random);
  expect(tf.memory().numTensors).toBe(before);
});

test('a model survives its files, and weights of another shape are refused', () => {
  const files = encodeModel(model);
  for (const [name, restored] of Object.entries(decodeModel(files).weights)) {
    const errors = restored.map((weight, i) => Math.abs(weight - model.weights[name][i]));
    expect(Math.max(...errors), name).toBeLessThanOrEqual(isTable(name) ? 1 / 254 : 0);
  }
  expect(() => decodeModel({ ...files, spec: { ...spec, roles: [...spec.roles, 'P1'] } })).toThrow(
    'bytes long',
  );
});

test('a model that gains a property and loses one scores the others as before', () => {
  const added = { id: 'P999', valueType: 'entity' as const, singleValued: false, roles: [] };
  const grown = growModel({ ...spec, properties: [...spec.properties.slice(1), added] }, model, random);
  const { views } = batch[0]!;
  const [before, after] = [model, grown].map((each) =>
    withNetwork(each, (network) => classify(network, encode(network, views), [views]).logits.arraySync()[0]!),
  );
  expect(after).toHaveLength(before!.length);
  before!.slice(1).forEach((logit, i) => expect(after![i]).toBeCloseTo(logit, 5));
});
