import { sigmoid } from '../estimator/logistic.js';
import type { Random } from '../../random.js';
import type { CueBag, MentionCues } from './cues.js';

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

export function logSumExp(logits: readonly number[]): number {
  const most = Math.max(...logits);
  return most + Math.log(logits.reduce((total, logit) => total + Math.exp(logit - most), 0));
}

const FLOATS_A_CACHE_LINE = 16;
/** Keeps reads whose only purpose is to fill the cache from being optimised away. */
const fetched = new Float64Array(1);

/** Adds each cue's row to `sum`. This is where a page's time goes, mostly in waiting for memory. */
function addRows({ cues, width }: BagWeights, bag: ArrayLike<number>, sum: Float64Array): void {
  const mask = cues.length / width - 1;
  // Asking for all the rows first lets the waits overlap.
  let touched = 0;
  for (let i = 0; i < bag.length; i++) {
    const row = Math.imul(bag[i]! & mask, width);
    for (let unit = 0; unit < width; unit += FLOATS_A_CACHE_LINE) touched += cues[row + unit]!;
    touched += cues[row + width - 1]!;
  }
  fetched[0] = touched;
  // Eight sums stay in registers. Any past the last unit are dropped.
  for (let unit = 0; unit < width; unit += 8) {
    let a = 0,
      b = 0,
      c = 0,
      d = 0,
      e = 0,
      f = 0,
      g = 0,
      h = 0;
    for (let i = 0; i < bag.length; i++) {
      const from = (Math.imul(bag[i]! & mask, width) + unit) | 0;
      a += cues[from]!;
      b += cues[(from + 1) | 0]!;
      c += cues[(from + 2) | 0]!;
      d += cues[(from + 3) | 0]!;
      e += cues[(from + 4) | 0]!;
      f += cues[(from + 5) | 0]!;
      g += cues[(from + 6) | 0]!;
      h += cues[(from + 7) | 0]!;
    }
    sum[unit]! += a;
    sum[unit + 1]! += b;
    sum[unit + 2]! += c;
    sum[unit + 3]! += d;
    sum[unit + 4]! += e;
    sum[unit + 5]! += f;
    sum[unit + 6]! += g;
    sum[unit + 7]! += h;
  }
}

function activate(sum: Float64Array, scale: number): void {
  for (let unit = 0; unit < sum.length; unit++) sum[unit] = Math.max(0, sum[unit]! * scale + HIDDEN_BIAS);
}

function logitOf({ outputs, width }: BagWeights, hidden: Float64Array, output: number): number {
  const row = output * (width + 1);
  let logit = outputs[row + width]!;
  for (let unit = 0; unit < width; unit++) logit += outputs[row + unit]! * hidden[unit]!;
  return logit;
}

/** Scores mentions: summed embeddings of the cues, a ReLU, and a linear layer. The weights must not change meanwhile. */
export class BagReader {
  readonly #hidden: Float64Array;
  readonly #active: Int32Array;
  readonly #sums = new Map<readonly number[], number[]>();

  constructor(private readonly weights: BagWeights) {
    [this.#hidden, this.#active] = [new Float64Array(weights.width), new Int32Array(weights.width)];
  }

  /** A mention's logit for each output. */
  logitsOf({ cues, shared = [] }: MentionCues, wanted: readonly number[]): number[] {
    const { outputs, width } = this.weights;
    const hidden = this.#hidden;
    const active = this.#active;
    const sums = shared.map((part) => this.#sumOf(part));
    hidden.fill(0);
    for (const sum of sums) for (let unit = 0; unit < width; unit++) hidden[unit]! += sum[unit]!;
    addRows(this.weights, cues, hidden);
    activate(hidden, SCALE);
    let count = 0;
    for (let unit = 0; unit < width; unit++) if (hidden[unit]) active[count++] = unit;
    const logits = [];
    for (const output of wanted) {
      const row = output * (width + 1);
      let logit = outputs[row + width]!;
      for (let i = 0; i < count; i++) logit += outputs[row + active[i]!]! * hidden[active[i]!]!;
      logits.push(logit);
    }
    return logits;
  }

  #sumOf(part: readonly number[]): number[] {
    let sum = this.#sums.get(part);
    if (sum) return sum;
    addRows(this.weights, part, this.#hidden.fill(0));
    this.#sums.set(part, (sum = []));
    for (let unit = 0; unit < this.#hidden.length; unit++) sum.push(this.#hidden[unit]!);
    return sum;
  }
}

/** For each output, its logit at each mention. */
export function mentionLogits(
  weights: BagWeights,
  bags: readonly CueBag[],
  outputs: readonly number[],
): number[][] {
  const reader = new BagReader(weights);
  const byMention = bags.map((bag) => reader.logitsOf(bag, outputs));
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
  readonly #scratch: { hidden: Float64Array; kept: number[] }[] = [];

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
      const mention = (this.#scratch[i] ??= { hidden: new Float64Array(weights.width), kept: [] });
      mention.kept.length = 0;
      for (let cue = isNameless ? naming : 0; cue < cues.length; cue++)
        if (!random.chance(DROPOUT.cue)) mention.kept.push(cues[cue]!);
      addRows(weights, mention.kept, mention.hidden.fill(0));
      activate(mention.hidden, SCALE / (1 - DROPOUT.cue));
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

  #correctOutput(output: number, hidden: Float64Array, error: number, pace: number): void {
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
