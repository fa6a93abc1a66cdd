import type { FactorGraph, Scoring } from '../../decode/ranking/factor-graph.js';
import type { Move } from '../../decode/ranking/move.js';
import type { SparseVector } from '../../decode/ranking/sparse-vector.js';
import { tokenSatisfaction } from './constraints.js';
import { isPunctuation, phrasesOf, tokenFeatures } from './features.js';

/** The weights have a row for each feature, and a column for each field. */
export class ChainLayout {
  readonly #rows = new Map<string, number>();

  constructor(readonly fields: readonly string[]) {
    // The first rows are those of the field before.
    for (const field of fields) this.rowOf(`after ${field}`);
  }

  get size(): number {
    return this.#rows.size * this.fields.length;
  }

  /** Where the feature's row starts. */
  rowOf(feature: string): number {
    if (!this.#rows.has(feature)) this.#rows.set(feature, this.size);
    return this.#rows.get(feature)!;
  }
}

/** A citation, with a variable for each token's field. */
export class CitationChain implements FactorGraph {
  readonly values: Int32Array;
  readonly #width: number;
  readonly #rows: Int32Array[];
  /** For each token, the weight of a change of field just before it. */
  readonly #boundaries: Int32Array;
  readonly #mayEndField: boolean[];
  readonly #phrases: [number, number][];
  readonly #satisfaction: Int8Array;
  /** How many tokens each field has. */
  readonly #counts: Int32Array;

  constructor(tokens: readonly string[], layout: ChainLayout) {
    this.values = new Int32Array(tokens.length);
    this.#width = layout.fields.length;
    this.#rows = tokenFeatures(tokens).map((names) => Int32Array.from(names, (name) => layout.rowOf(name)));
    this.#mayEndField = tokens.map(isPunctuation);
    this.#phrases = phrasesOf(tokens);
    this.#boundaries = Int32Array.from(this.#phrases, ([start], i) =>
      layout.rowOf(`boundary ${start === i} ${this.#mayEndField[i - 1]}`),
    );
    this.#satisfaction = tokenSatisfaction(tokens, layout.fields);
    this.#counts = new Int32Array(this.#width).fill(tokens.length, 0, 1);
  }

  assign(token: number, field: number): void {
    this.#counts[this.values[token]!]!--;
    this.#counts[(this.values[token] = field)]!++;
  }

  addFeatures(token: number, sign: number, to: SparseVector): void {
    const { values } = this;
    const rows = this.#rows[token]!;
    for (let i = 0; i < rows.length; i++) to.add(rows[i]! + values[token]!, sign);
    for (let i = Math.max(1, token); i <= token + 1 && i < values.length; i++) {
      to.add(values[i - 1]! * this.#width + values[i]!, sign);
      if (values[i - 1] !== values[i]) to.add(this.#boundaries[i]!, sign);
    }
  }

  /** With Chang's first two constraints: a field is one run, so runs outnumber no fields, and it ends at punctuation. */
  satisfaction(token: number): number {
    const { values } = this;
    let total = this.#satisfaction[token * this.#width + values[token]!]!;
    for (let i = Math.max(1, token); i <= token + 1 && i < values.length; i++)
      if (values[i - 1] !== values[i]) total -= this.#mayEndField[i - 1] ? 1 : 2;
    return total + Number(this.#counts[values[token]!] === 1);
  }

  movesAt(): number {
    return 3 * this.#width;
  }

  /** Gives a field to the token, to its phrase, or to all the run of one field that it is in. */
  propose(token: number, index: number, move: Move): void {
    const { values } = this;
    let start = token;
    let end = token + 1;
    if (index >= 2 * this.#width) {
      while (start > 0 && values[start - 1] === values[token]) start--;
      while (end < values.length && values[end] === values[token]) end++;
    } else if (index >= this.#width) {
      start = this.#phrases[token]![0];
      end = this.#phrases[token]![1];
    }
    for (let i = start; i < end; i++) move.set(i, index % this.#width);
  }

  /** Viterbi's best assignment, which heeds no constraint. */
  infer({ weights }: Scoring): void {
    const width = this.#width;
    const from = new Int32Array(this.values.length * width);
    let best = new Float64Array(width);
    this.#rows.forEach((rows, token) => {
      best = best.map((_, field, earlier) => {
        let score = token ? -Infinity : 0;
        for (let before = 0; token && before < width; before++) {
          const boundary = before === field ? 0 : weights[this.#boundaries[token]!]!;
          const through = earlier[before]! + weights[before * width + field]! + boundary;
          if (through > score) [score, from[token * width + field]] = [through, before];
        }
        return rows.reduce((total, row) => total + weights[row + field]!, score);
      });
    });
    let field = best.indexOf(Math.max(...best));
    for (let token = this.values.length - 1; token >= 0; token--) {
      this.assign(token, field);
      field = from[token * width + field]!;
    }
  }
}
