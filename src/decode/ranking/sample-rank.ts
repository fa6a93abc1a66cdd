import { sigmoid } from '../../core/odds.js';
import type { Random } from '../../core/random.js';
import type { FactorGraph, Scoring } from './factor-graph.js';
import { Move, type Labels } from './move.js';
import { TRUTHS, type Truth } from './truth.js';

export interface Lesson<Graph> {
  graph: Graph;
  labels: Labels;
}

interface Lessons<Graph> {
  labelled: Lesson<Graph>[];
  unlabelled: Graph[];
  /** Sets a graph to its best assignment. */
  infer(graph: Graph, scoring: Scoring): void;
}

export interface RankSettings {
  truth: Truth;
  /** Sweeps over the labelled graphs alone, and then over all. */
  epochs: { supervised: number; joint: number };
  /** Proposals at each variable in a sweep. */
  proposals: number;
  rate: { labelled: number; unlabelled: number };
  /**
   * How far the better of two samples must outscore the worse. Under a `soft` one, each ranking corrects the weights by its
   * chance of being wrong, at a falling rate for each weight (AdaGrad). Then scores stay log-odds, and a rare word
   * is learned as fast as a common feature.
   */
  margin: number | 'soft';
  temperature: number;
}

/** SampleRank: walks a Markov chain, and corrects the weights wherever they rank two neighbouring samples wrongly. */
class Learner {
  readonly #scoring: Scoring;
  /** Each update times the step that it came at, from which the average over all steps follows. */
  readonly #timed: Float64Array;
  /** The sum of the squares of each weight's slopes. */
  readonly #squares: Float64Array;
  #steps = 1;

  constructor(
    { weights, enforcement }: Scoring,
    private readonly move: Move,
    private readonly settings: RankSettings,
    private readonly random: Random,
  ) {
    this.#scoring = { weights: weights.slice(), enforcement };
    this.#timed = new Float64Array(weights.length);
    this.#squares = new Float64Array(weights.length).fill(1);
  }

  get averaged(): Scoring {
    const { weights, enforcement } = this.#scoring;
    return { weights: weights.map((weight, i) => weight - this.#timed[i]! / this.#steps), enforcement };
  }

  sweep(graph: FactorGraph, labels: Labels, truth: Truth, rate: number): void {
    const { move, random, settings } = this;
    const { length } = graph.values;
    for (let left = length * settings.proposals; left > 0; left--) {
      const variable = Math.floor(random.next() * length);
      move.make(graph, variable, Math.floor(random.next() * graph.movesAt(variable)));
      const gain = move.gain(this.#scoring);
      const worth =
        truth.self * move.correction(labels) + truth.model * gain + truth.constraints * move.satisfaction;
      if (worth) this.#correct(worth, gain, truth, rate);
      this.#steps++;
      if (gain < settings.temperature * Math.log(random.next())) move.undo();
    }
  }

  #correct(worth: number, gain: number, truth: Truth, rate: number): void {
    const { margin } = this.settings;
    const lead = Math.sign(worth) * gain;
    const pull = truth.model ? Math.sign(worth) : Math.max(-1, Math.min(1, worth));
    if (margin === 'soft') {
      const slope = pull * sigmoid(-lead);
      this.#update(
        (index, value) => (rate * slope) / Math.sqrt((this.#squares[index]! += (slope * value) ** 2)),
      );
    }
    // The model as its own truth must not be asked for a margin, or it would only confirm itself.
    // A tie counts as an error, or weights of zero would never change.
    else if (lead <= (truth.model ? 0 : margin)) this.#update(() => rate * pull);
  }

  #update(scaleOf: (index: number, value: number) => number): void {
    this.move.features.forEach((index, value) => {
      const scale = scaleOf(index, value);
      this.#scoring.weights[index]! += scale * value;
      this.#timed[index]! += scale * this.#steps * value;
    });
  }
}

/** Learns from `start` on, and gives the weights' average over all steps. It leaves the graphs at their last samples. */
export function sampleRank<Graph extends FactorGraph>(
  lessons: Lessons<Graph>,
  start: Scoring,
  settings: RankSettings,
  random: Random,
): Scoring {
  const { truth, epochs, rate } = settings;
  const labelled = lessons.labelled.map((lesson) => ({ ...lesson, truth: TRUTHS.self, rate: rate.labelled }));
  const unlabelled = (truth === TRUTHS.supervised ? [] : lessons.unlabelled).map((graph) => ({
    graph,
    labels: { values: graph.values.slice(), costs: new Float32Array(graph.values.length).fill(1) },
    truth,
    rate: rate.unlabelled,
  }));
  const all = [...labelled, ...unlabelled];
  const move = new Move(all.reduce((most, { graph }) => Math.max(most, graph.values.length), 0));
  const learner = new Learner(start, move, settings, random);

  for (let epoch = 0; epoch < epochs.supervised + epochs.joint; epoch++) {
    const isJoint = epoch >= epochs.supervised;
    // Only self-training pays for inference in every epoch. The others need it once, to start their chains.
    if (isJoint && (truth.self || epoch === epochs.supervised)) {
      const { averaged } = learner;
      for (const { graph, labels } of unlabelled) {
        lessons.infer(graph, averaged);
        labels.values.set(graph.values);
      }
    }
    for (const { graph, labels, truth, rate } of random.shuffled(isJoint ? all : labelled))
      learner.sweep(graph, labels, truth, rate);
  }
  return learner.averaged;
}
