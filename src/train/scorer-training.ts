import * as tf from '@tensorflow/tfjs-core';
import { PAIR_WIDTH } from '../core/encoder.js';
import { logSumExp, sigmoid } from '../core/odds.js';
import { scoped } from '../extract/tensors/network.js';
import { Adam } from '../extract/tensors/optimizers.js';
import { turn } from '../extract/tensors/turns.js';
import { at, chunk, groupBy, range } from '../core/lists.js';
import { serialOf } from '../core/memo.js';
import type { Model } from '../core/model/weights.js';
import type { Random } from '../core/random.js';
import type { Sighting } from './sightings.js';
import { FAINT_NEGATIVE, type Targets } from './targets.js';

const WIDTH = PAIR_WIDTH + 1;
/** In pairs of things. */
const BATCH = 128;
const [LEAST_STEPS, PASSES] = [300, 6];
/** The decay keeps a row from learning its few pages by heart, which would leave the extractor nothing to learn. */
const [RATE, DECAY] = [0.01, 0.2];

/** Each vector, and a 1 for the bias. */
function inputsOf(sightings: readonly Sighting[]): tf.Tensor2D {
  const vectors = sightings.flatMap((one) => one.vectors);
  const data = new Float32Array(vectors.length * WIDTH).fill(1);
  vectors.forEach((vector, row) => data.set(vector, row * WIDTH));
  return tf.tensor2d(data, [vectors.length, WIDTH]);
}

/**
 * Teaches the pair scorer the properties at these rows, or it would prune their pairs, and scores the sightings anew.
 * Two things' odds are the sum of their mentions', so one telling sentence earns a label and the others need not.
 */
export async function trainScorer(
  { spec, weights: { scorer } }: Model,
  rows: readonly number[],
  sightings: readonly Sighting[],
  targets: Targets,
  random: Random,
): Promise<void> {
  if (!rows.length || !sightings.length) return;
  const weights = Float32Array.from(
    rows.flatMap((row) => [...scorer.subarray(row * WIDTH, (row + 1) * WIDTH)]),
  );
  const logitsOf = (inputs: tf.Tensor2D): Float32Array =>
    tf.matMul(inputs, tf.tensor2d(weights, [rows.length, WIDTH]), false, true).dataSync<'float32'>();
  const bags = [
    ...groupBy(sightings, ({ page, pair }) => [serialOf(page), pair.subject, pair.value].join()).values(),
  ];

  function gradientOf(batch: Sighting[][]): Float32Array {
    const inputs = inputsOf(batch.flat());
    const logits = logitsOf(inputs);
    const slopes = new Float32Array(logits.length);
    let first = 0;
    for (const bag of batch) {
      const { page, pair } = at(bag, 0);
      const members = bag.flatMap(({ vectors }) => vectors).map(() => first++ * rows.length);
      const stands = Math.min(...bag.map(({ weight }) => weight));
      rows.forEach((row, column) => {
        const judged = targets.relation(page, pair, at(spec.properties, row));
        const { target, weight } = judged.weight ? judged : FAINT_NEGATIVE;
        const pooled = logSumExp(members.map((member) => logits[member + column]!));
        const slope = stands * weight * (sigmoid(pooled) - target);
        for (const member of members)
          slopes[member + column] = slope * Math.exp(logits[member + column]! - pooled) || 0;
      });
    }
    return tf.matMul(tf.tensor2d(slopes, [first, rows.length]), inputs, true).dataSync<'float32'>();
  }

  const [optimizer, steps] = [
    new Adam(DECAY),
    Math.max(LEAST_STEPS, Math.ceil((PASSES * bags.length) / BATCH)),
  ];
  for (const step of range(steps)) {
    const batch = range(BATCH).map(() => random.pick(bags));
    const biases = rows.map((_, column) => at(weights, column * WIDTH + PAIR_WIDTH));
    optimizer.step(
      weights,
      scoped(() => gradientOf(batch)),
      RATE * (1 - step / steps),
    );
    // The decay would draw a bias towards even odds, which is not what an unseen pair has.
    biases.forEach((bias, column) => (weights[column * WIDTH + PAIR_WIDTH] = bias));
    await turn();
  }
  rows.forEach((row, column) =>
    scorer.set(weights.subarray(column * WIDTH, (column + 1) * WIDTH), row * WIDTH),
  );

  for (const some of chunk(sightings, 8 * BATCH)) {
    const logits = scoped(() => logitsOf(inputsOf(some)));
    let first = 0;
    for (const sighting of some) {
      const members = sighting.vectors.splice(0).map(() => first++ * rows.length);
      rows.forEach((row, column) => {
        if (sighting.logits.has(row))
          sighting.logits.set(row, logSumExp(members.map((member) => logits[member + column]!)));
      });
    }
    await turn();
  }
}
