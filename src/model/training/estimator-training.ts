import type { Agent } from '../../../schemas/filter-samples.js';
import type { Label } from '../../../schemas/groups.js';
import { at, chunks, evenly, groupBy, range } from '../../lists.js';
import { sigmoid } from '../estimator/logistic.js';
import type { MainState } from '../estimator/labels.js';
import { noiseFilter, type FilterSettings, type NoiseFilter } from '../estimator/noise-filter.js';
import { rollOut, type Selection } from '../estimator/rollouts.js';
import { poolOf, SupplementaryAgent } from '../estimator/supplementary-agent.js';
import { batchesByLength } from '../extractor/batches.js';
import { classify } from '../extractor/classifier.js';
import { encode, sentenceVectors } from '../extractor/pcnn.js';
import { PageFeatures, type View } from '../features.js';
import type { Random } from '../../random.js';
import { scoped, withNetwork } from '../tensors/network.js';
import { flatMapInTurns, turn } from '../tensors/turns.js';
import type { Model } from '../weights.js';
import type { AgentDecision } from './decisions.js';
import type { Examples, Positive } from './examples.js';
import { provenanceOf } from './provenance.js';
import { selectionLosses } from './selection-losses.js';

const GROUPS_PER_STEP = 16;
/** How many groups the supplementary agent's rates are measured on. */
const MEASURED_GROUPS = 1000;

const wholeGroup = ({ example: { page, candidate } }: Positive): View[] =>
  new PageFeatures(page).views(candidate, candidate.supplementary);

/** The noise filter's half of Algorithm 1: with the extractor frozen, both agents learn from its rewards. */
export class EstimatorTraining {
  readonly #filter: NoiseFilter;
  readonly supplementary: SupplementaryAgent;
  /** How far the main agent last believed each label. */
  #beliefs = new Map<Label, number>();

  constructor(
    private readonly model: Model,
    private readonly examples: Examples,
    private readonly settings: FilterSettings,
    private readonly random: Random,
  ) {
    this.#filter = noiseFilter(settings, model, random);
    this.supplementary = new SupplementaryAgent(model);
  }

  /** Trains both agents, then lets the main one choose anew which labels the extractor learns from. */
  async run(steps: number): Promise<void> {
    const states = await this.#judge();
    this.#beliefs = new Map(states.map(({ label, keep }) => [label, keep]));

    // Only a fact that can take qualifiers has much to gain from another sentence.
    const supplemented = states.filter(({ example }) => example.candidate.supplementary.length > 0);
    const qualified = supplemented.filter(
      ({ property }) => at(this.model.spec.properties, property).roles.length,
    );
    const source = qualified.length ? qualified : supplemented;
    for (let step = 0; step < steps && source.length; step++) {
      this.#supplementaryStep(range(GROUPS_PER_STEP).map(() => this.random.pick(source)));
      await turn();
    }
  }

  /** What the main agent last decided, and what the supplementary one now does with some of the kept labels. */
  async decisions(): Promise<Record<Agent, AgentDecision[]>> {
    const { examples, supplementary: agent } = this;
    const main = examples.positives.map((positive) => ({
      positive,
      sentence: positive.example.candidate.main,
      score: this.#beliefs.get(positive.label) ?? 1,
      dropped: examples.isDropped(positive.label),
    }));
    const kept = groupBy(
      examples.positives.filter(({ label }) => !examples.isDropped(label)),
      ({ property }) => property,
    );
    const measured = [...kept.values()].flatMap((same) =>
      evenly(same, Math.ceil(MEASURED_GROUPS / kept.size)),
    );
    const supplementary = await flatMapInTurns(chunks(measured, GROUPS_PER_STEP), (positives) => {
      const groups = positives.map(wholeGroup);
      const vectorOf = withNetwork(this.model, (network) => sentenceVectors(encode(network, groups.flat())));
      return groups.flatMap((views, i) =>
        agent.play(poolOf(views, vectorOf)).map(({ option, selected }) => ({
          positive: at(positives, i),
          sentence: option.view.sentence,
          score: agent.chanceOf(option),
          dropped: !selected,
        })),
      );
    });
    return { main, supplementary };
  }

  async #judge(): Promise<(Positive & { keep: number })[]> {
    if (this.settings.filter === 'none')
      return this.examples.positives.map((positive) => ({ ...positive, keep: 1 }));
    const seen = await this.#mainStates();
    const { keep, dropped } = this.#filter(seen);
    this.examples.drop(seen.filter((_, i) => dropped[i]));
    return seen.map((state, i) => ({ ...state, keep: at(keep, i) }));
  }

  /**
   * The reward of a main sentence comes from that sentence alone. With its supplements, a wrongly labelled one
   * would be paid for what another sentence says. Training draws labels far oftener than the text has them, which
   * would make a chance mention look right, so that is taken out of the odds.
   */
  #mainStates(): Promise<(Positive & MainState)[]> {
    const oversampling = this.examples.oversampling();
    return flatMapInTurns(chunks(this.examples.positives, 1024), (positives) => {
      const groups = positives.map((positive) => {
        const { page, candidate } = positive.example;
        return { positive, views: [new PageFeatures(page).viewAlone(candidate)] };
      });
      return batchesByLength(groups, ({ views }) => views).flatMap((batch) =>
        withNetwork(this.model, (network) => {
          const encoded = encode(
            network,
            batch.flatMap(({ views }) => views),
          );
          const logits = classify(
            network,
            encoded,
            batch.map(({ views }) => views),
            batch.map(({ positive }) => [positive.property]),
          ).logits.dataSync();
          const vectorOf = sentenceVectors(encoded);
          return batch.map(({ positive, views }, i) => ({
            ...positive,
            vector: vectorOf(at(views, 0)),
            reward: sigmoid(at(logits, i) - Math.log(oversampling.get(positive.property) ?? 1)),
            ...provenanceOf(positive.example.page, positive.label),
          }));
        }),
      );
    });
  }

  #supplementaryStep(states: (Positive & { keep: number })[]): void {
    const groups = states.map(wholeGroup);
    const outcomes = withNetwork(this.model, (network) => {
      const encoded = encode(network, groups.flat());
      const vectorOf = sentenceVectors(encoded);
      const rewardsOf = (selections: Selection[]): number[] => {
        const rewards = new Map<Selection, number>();
        for (const batch of batchesByLength(selections, ({ views }) => views)) {
          const losses = scoped(() =>
            selectionLosses(network, encoded, batch, states, this.examples.targets),
          );
          batch.forEach((selection, i) => rewards.set(selection, Math.exp(-at(losses, i))));
        }
        return selections.map((selection) => rewards.get(selection) ?? 0);
      };
      return rollOut(
        this.supplementary,
        groups.map((views) => poolOf(views, vectorOf)),
        rewardsOf,
        this.random,
      );
    });
    // Eq. 5: a group counts as far as the main agent would keep it.
    this.supplementary.update(
      outcomes.map((outcome) => ({
        ...outcome,
        advantage: outcome.advantage * at(states, outcome.pool).keep,
      })),
    );
  }
}
