import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from 'vitest';
import { startBackend } from '../../connectors/tensors/backend.js';
import { classify } from '../../src/model/extractor/classifier.js';
import { encode } from '../../src/model/extractor/pcnn.js';
import { PageFeatures, type View } from '../../src/model/features.js';
import { Random } from '../../src/model/random.js';
import { readCandidates } from '../../src/model/reader.js';
import { gradientsOf, withNetwork } from '../../src/model/tensors/network.js';
import { Examples } from '../../src/model/training/examples.js';
import { extractorLoss } from '../../src/model/training/extractor-training.js';
import { nextSpec } from '../../src/model/training/signatures.js';
import { Targets } from '../../src/model/training/targets.js';
import { decodeModel, denseShapes, encodeModel, growModel } from '../../src/model/weights.js';
import { labelledSample } from '../support/labelled.js';

await startBackend('wasm');
const { pages } = await labelledSample();
const spec = {
  ...nextSpec(pages, undefined),
  sizes: { featureRows: 512, embedding: 8, hidden: 8, filters: 4, window: 3, heads: 2 },
};
const examples = new Examples(pages, spec, new Targets(spec, pages));
const random = new Random(1);
const model = growModel(spec, undefined, random);
for (const table of [model.weights.words, model.weights.positions, model.weights.contexts]) {
  table.forEach((_, i) => (table[i] = 2 * random.next() - 1));
}
const batch = [
  ...examples.drawQualified(3, random).map(({ example }) => example),
  ...examples.drawNegatives(2, random),
].map((example) => ({
  example,
  views: new PageFeatures(example.page).views(example.candidate, example.candidate.supplementary.slice(0, 2)),
}));

test('the gradient of every weight matches the slope of the loss along it', () => {
  const { dense, tables } = gradientsOf(model, (network) => extractorLoss(network, examples, batch));
  const gradients = new Map<keyof typeof model.weights, Float32Array>(dense);
  for (const [name, { rows, width }] of tables) {
    gradients.set(name, new Float32Array(model.weights[name].length));
    for (const [row, gradient] of rows) gradients.get(name)!.set(gradient, row * width);
  }
  expect([...gradients.keys()].sort()).toEqual(
    [...Object.keys(denseShapes(spec)), 'words', 'positions', 'contexts'].sort(),
  );

  const STEP = 0.01;
  for (const [name, gradient] of gradients) {
    const norm = Math.sqrt(gradient.reduce((sum, g) => sum + g * g, 0));
    const lossAt = (step: number) => {
      const weights = {
        ...model.weights,
        [name]: model.weights[name].map((w, i) => w + (step * gradient[i]!) / norm),
      };
      return withNetwork({ spec, weights }, (network) => extractorLoss(network, examples, batch).arraySync());
    };
    expect((lossAt(STEP) - lossAt(-STEP)) / (2 * STEP) / norm, name).toBeCloseTo(1, 1);
  }
});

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

test('reading and training leave no tensor behind', () => {
  const before = tf.memory().numTensors;
  expect(readCandidates(model, pages[0]!).length).toBeGreaterThan(0);
  gradientsOf(model, (network) => extractorLoss(network, examples, batch), random);
  expect(tf.memory().numTensors).toBe(before);
});

test('a model survives its files, and weights of another shape are refused', () => {
  const files = encodeModel(model);
  expect(decodeModel(files)).toEqual(model);
  expect(() => decodeModel({ ...files, spec: { ...spec, roles: [...spec.roles, 'P1'] } })).toThrow(
    'bytes long',
  );
});

test('a model that gains a property scores its old ones as before', () => {
  const added = { id: 'P999', valueType: 'entity' as const, singleValued: false, roles: [] };
  const grown = growModel({ ...spec, properties: [...spec.properties, added] }, model, random);
  const { views } = batch[0]!;
  const [before, after] = [model, grown].map((each) =>
    withNetwork(each, (network) => classify(network, encode(network, views), [views]).logits.arraySync()[0]!),
  );
  expect(after).toHaveLength(before!.length + 1);
  before!.forEach((logit, i) => expect(after![i]).toBeCloseTo(logit, 5));
});
