import * as tf from '@tensorflow/tfjs-core';
import type { LabelledPage } from '../../schemas/groups.js';
import { PAIR_WIDTH } from '../core/encoder.js';
import { at, chunk, mean, range } from '../core/lists.js';
import { logSumExp, sigmoid } from '../core/odds.js';
import type { Random } from '../core/random.js';
import type { Target } from '../decode/fit-calibration.js';
import { scoped } from '../extract/tensors/network.js';
import { Adam } from '../extract/tensors/optimizers.js';
import { flatMapInTurns, turn } from '../extract/tensors/turns.js';
import { byPair, type Sighting } from './sightings.js';
import { FAINT_NEGATIVE } from './targets.js';

const WIDTH = PAIR_WIDTH + 1;
/** In pairs of things. */
const BATCH = 128;
const [LEAST_STEPS, PASSES] = [300, 6];
const [RATE, DECAY] = [0.01, 0.2];
const FOLDS = 4;

/** The sightings of two things on one page. */
interface Bag {
  sightings: Sighting[];
  fold: number;
  /** One for each row that is trained. */
  targets: Target[];
}

/** Each vector, and a 1 for the bias. */
function inputsOf(sightings: readonly Sighting[]): tf.Tensor2D {
  const vectors = sightings.flatMap((one) => one.vectors);
  const data = new Float32Array(vectors.length * WIDTH).fill(1);
  vectors.forEach((vector, row) => data.set(vector, row * WIDTH));
  return tf.tensor2d(data, [vectors.length, WIDTH]);
}

/** Some rows of the pair scorer, once for each fold. Each copy learns from the pages of the other folds. */
class FoldedScorer {
  readonly #weights: Float32Array;
  readonly #columns: number;
  readonly #optimizer = new Adam(DECAY);

  constructor(
    scorer: Float32Array,
    private readonly rows: readonly number[],
  ) {
    const once = rows.flatMap((row) => [...scorer.subarray(row * WIDTH, (row + 1) * WIDTH)]);
    this.#weights = Float32Array.from(range(FOLDS).flatMap(() => once));
    this.#columns = FOLDS * rows.length;
  }

  step(batch: readonly Bag[], rate: number): void {
    const gradient = scoped(() => this.#gradientOf(batch));
    // The decay would draw a bias towards even odds, which is not what an unseen pair has.
    const biases = range(this.#columns).map((column) => at(this.#weights, column * WIDTH + PAIR_WIDTH));
    this.#optimizer.step(this.#weights, gradient, rate);
    biases.forEach((bias, column) => (this.#weights[column * WIDTH + PAIR_WIDTH] = bias));
  }

  /** Each sighting, with the logits of the copy that never saw its page. */
  rescored(bags: readonly Bag[]): Sighting[] {
    const all = scoped(() => this.#logitsOf(inputsOf(bags.flatMap(({ sightings }) => sightings))));
    let first = 0;
    return bags.flatMap(({ sightings, fold }) =>
      sightings.map((sighting) => {
        const members = sighting.vectors.map(() => first++ * this.#columns + fold * this.rows.length);
        const logits = new Map(sighting.logits);
        this.rows.forEach((row, i) => {
          if (logits.has(row)) logits.set(row, logSumExp(members.map((member) => all[member + i]!)));
        });
        return { ...sighting, logits };
      }),
    );
  }

  /** The copies' mean is what serves. */
  writeTo(scorer: Float32Array): void {
    this.rows.forEach((row, i) => {
      const starts = range(FOLDS).map((fold) => (fold * this.rows.length + i) * WIDTH);
      for (const k of range(WIDTH))
        scorer[row * WIDTH + k] = mean(starts.map((start) => this.#weights[start + k]!));
    });
  }

  #logitsOf(inputs: tf.Tensor2D): Float32Array {
    const weights = tf.tensor2d(this.#weights, [this.#columns, WIDTH]);
    return tf.matMul(inputs, weights, false, true).dataSync<'float32'>();
  }

  /** Two things' odds are the sum of their mentions', so one telling sentence earns a label and the others need not. */
  #gradientOf(batch: readonly Bag[]): Float32Array {
    const inputs = inputsOf(batch.flatMap(({ sightings }) => sightings));
    const logits = this.#logitsOf(inputs);
    const slopes = new Float32Array(logits.length);
    let first = 0;
    for (const { sightings, fold, targets } of batch) {
      const members = sightings.flatMap(({ vectors }) => vectors).map(() => first++ * this.#columns);
      const stands = Math.min(...sightings.map(({ weight }) => weight));
      for (let column = 0; column < this.#columns; column++) {
        if (Math.floor(column / targets.length) === fold) continue;
        const { target, weight } = at(targets, column % targets.length);
        const pooled = logSumExp(members.map((member) => logits[member + column]!));
        const slope = stands * weight * (sigmoid(pooled) - target);
        for (const member of members)
          slopes[member + column] = slope * Math.exp(logits[member + column]! - pooled) || 0;
      }
    }
    return tf.matMul(tf.tensor2d(slopes, [first, this.#columns]), inputs, true).dataSync<'float32'>();
  }
}

/**
 * Teaches the pair scorer the properties at these rows, or it would prune their pairs. It gives the sightings as if
 * their pages were new to it, since that is what the extractor must correct, and what the filter can trust.
 */
export async function trainScorer(
  scorer: Float32Array,
  rows: readonly number[],
  sightings: readonly Sighting[],
  targetOf: (sighting: Sighting, row: number) => Target,
  random: Random,
): Promise<Sighting[]> {
  const folds = new Map<LabelledPage, number>();
  const bags = byPair(sightings).map((same): Bag => {
    const { page } = at(same, 0);
    const fold = folds.get(page) ?? folds.size % FOLDS;
    folds.set(page, fold);
    const targets = rows.map((row) => targetOf(at(same, 0), row));
    return { sightings: same, fold, targets: targets.map((one) => (one.weight ? one : FAINT_NEGATIVE)) };
  });

  const folded = new FoldedScorer(scorer, rows);
  const steps = Math.max(LEAST_STEPS, Math.ceil((PASSES * bags.length) / BATCH));
  for (const step of range(steps)) {
    folded.step(
      range(BATCH).map(() => random.pick(bags)),
      RATE * (1 - step / steps),
    );
    await turn();
  }
  folded.writeTo(scorer);
  return flatMapInTurns(chunk(bags, 4 * BATCH), (some) => folded.rescored(some));
}
