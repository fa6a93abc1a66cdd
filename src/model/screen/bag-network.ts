import { sigmoid } from '../estimator/logistic.js';
import type { Random } from '../random.js';
import type { CueBag } from './cues.js';

export interface BagWeights {
  /** A row for each hashed cue. Their number is a power of two. */
  cues: Float32Array;
  /** A row for each output, with its bias last. */
  outputs: Float32Array;
  width: number;
}

/** The mentions of one thing, and what is wanted of some outputs. */
export interface BagExample {
  bags: readonly CueBag[];
  /** Added to every logit, where the network is to correct another's. */
  offset?: number;
  targets: readonly { output: number; target: number; weight: number }[];
}

/** Brings the sum of some eighty rows to the size of one. */
const SCALE = 0.2;
/** Keeps an untrained unit from being dead. */
const HIDDEN_BIAS = 0.1;

const { fround } = Math;

export function logSumExp(logits: readonly number[]): number {
  const most = Math.max(...logits);
  return most + Math.log(logits.reduce((total, logit) => total + Math.exp(logit - most), 0));
}

function hiddenOf(
  { cues, width }: BagWeights,
  bag: ArrayLike<number>,
  scale: number,
  hidden: Float32Array,
): Float32Array {
  const mask = cues.length / width - 1;
  hidden.fill(0);
  let i = 0;
  // Four rows at once, whose reads from a large table then overlap.
  for (; i + 3 < bag.length; i += 4) {
    const a = (bag[i]! & mask) * width;
    const b = (bag[i + 1]! & mask) * width;
    const c = (bag[i + 2]! & mask) * width;
    const d = (bag[i + 3]! & mask) * width;
    for (let unit = 0; unit < width; unit++)
      hidden[unit] =
        fround(fround(fround(hidden[unit]! + cues[a + unit]!) + cues[b + unit]!) + cues[c + unit]!) +
        cues[d + unit]!;
  }
  for (; i < bag.length; i++)
    for (let unit = 0, from = (bag[i]! & mask) * width; unit < width; unit++) hidden[unit]! += cues[from++]!;
  for (let unit = 0; unit < width; unit++) hidden[unit] = Math.max(0, hidden[unit]! * scale + HIDDEN_BIAS);
  return hidden;
}

function logitOf({ outputs, width }: BagWeights, hidden: Float32Array, output: number): number {
  const row = output * (width + 1);
  let logit = outputs[row + width]!;
  for (let unit = 0; unit < width; unit++) logit += outputs[row + unit]! * hidden[unit]!;
  return logit;
}

let scratch = new Float32Array();

/** A mention's logit for each output: summed embeddings of the cues, a ReLU, and a linear layer. */
export function logitsOf(weights: BagWeights, { cues }: CueBag, outputs: readonly number[]): number[] {
  if (scratch.length !== weights.width) scratch = new Float32Array(weights.width);
  const hidden = hiddenOf(weights, cues, SCALE, scratch);
  return outputs.map((output) => logitOf(weights, hidden, output));
}

/** For each output, its logit at each mention. */
export function mentionLogits(
  weights: BagWeights,
  bags: readonly CueBag[],
  outputs: readonly number[],
): number[][] {
  const byMention = bags.map((bag) => logitsOf(weights, bag, outputs));
  return outputs.map((_, i) => byMention.map((logits) => logits[i]!));
}

/** The outputs, by their places in `byMention`'s lists, for which the mentions together reach `least`. */
export function outputsAbove(
  least: number,
  byMention: readonly (readonly number[])[],
): { place: number; logit: number; logits: number[] }[] {
  const found = [];
  const leastOfOne = least - Math.log(byMention.length);
  for (let place = 0; place < byMention[0]!.length; place++) {
    let best = -Infinity;
    for (const logits of byMention) best = Math.max(best, logits[place]!);
    if (best < leastOfOne) continue;
    const logits = byMention.map((own) => own[place]!);
    const logit = logits.length > 1 ? logSumExp(logits) : best;
    if (logit >= least) found.push({ place, logit, logits });
  }
  return found;
}

/** How often training hides a cue, and all that name a thing. */
const DROPOUT = { cue: 0.3, naming: 0.2 };
const RATE = 0.07;
/** A smaller error is not worth its update. */
const LEAST_ERROR = 1e-3;

/**
 * Trains on whole things, not mentions: a thing's logit is the log-sum-exp of its mentions', so one telling mention
 * earns a label and the others are free to say nothing. It is Adagrad by row, on one example at a time.
 */
export class BagLearner {
  readonly #ofCues: Float32Array;
  readonly #ofOutputs: Float32Array;
  readonly #gradient: Float32Array;
  readonly #scratch: { hidden: Float32Array; kept: number[] }[] = [];

  constructor(
    private readonly weights: BagWeights,
    private readonly random: Random,
  ) {
    const { cues, outputs, width } = weights;
    this.#ofCues = new Float32Array(cues.length / width).fill(0.01);
    this.#ofOutputs = new Float32Array(outputs.length / (width + 1)).fill(1);
    this.#gradient = new Float32Array(width);
  }

  /** `pace` falls from 1 to 0 as training goes on. */
  step({ bags, targets, offset = 0 }: BagExample, pace: number): void {
    const { weights, random } = this;
    const isNameless = random.chance(DROPOUT.naming);
    const mentions = bags.map(({ cues, naming }, i) => {
      const mention = (this.#scratch[i] ??= { hidden: new Float32Array(weights.width), kept: [] });
      mention.kept.length = 0;
      for (let cue = isNameless ? naming : 0; cue < cues.length; cue++)
        if (!random.chance(DROPOUT.cue)) mention.kept.push(cues[cue]!);
      hiddenOf(weights, mention.kept, SCALE / (1 - DROPOUT.cue), mention.hidden);
      return mention;
    });
    const erring: { output: number; errors: number[] }[] = [];
    for (const { output, target, weight } of targets) {
      const logits = mentions.map(({ hidden }) => logitOf(weights, hidden, output));
      const whole = logits.length > 1 ? logSumExp(logits) : logits[0]!;
      const error = (sigmoid(whole + offset) - target) * weight;
      if (Math.abs(error) >= LEAST_ERROR)
        erring.push({ output, errors: logits.map((logit) => error * Math.exp(logit - whole)) });
    }
    mentions.forEach(({ hidden, kept }, i) => {
      const own = erring.filter(({ errors }) => Math.abs(errors[i]!) >= LEAST_ERROR);
      this.#gradient.fill(0);
      for (const { output, errors } of own) this.#correctOutput(output, hidden, errors[i]!, pace);
      if (own.length) this.#correctCues(kept, pace);
    });
  }

  #correctOutput(output: number, hidden: Float32Array, error: number, pace: number): void {
    const { outputs, width } = this.weights;
    const row = output * (width + 1);
    const step = (pace * RATE * error) / Math.sqrt((this.#ofOutputs[output]! += 0.1 * error * error));
    for (let unit = 0; unit < width; unit++) {
      if (!hidden[unit]) continue;
      this.#gradient[unit]! += error * outputs[row + unit]!;
      outputs[row + unit]! -= step * hidden[unit]!;
    }
    outputs[row + width]! -= step;
  }

  #correctCues(kept: readonly number[], pace: number): void {
    const [{ cues, width }, gradient] = [this.weights, this.#gradient];
    const square = gradient.reduce((total, slope) => total + slope * slope, 0) / width;
    for (const cue of kept) {
      const row = cue & (this.#ofCues.length - 1);
      const step = (pace * RATE) / Math.sqrt((this.#ofCues[row]! += square));
      for (let unit = 0, to = row * width; unit < width; unit++) cues[to++]! -= step * gradient[unit]!;
    }
  }
}
