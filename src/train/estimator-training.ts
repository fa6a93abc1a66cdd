import type { Agent } from '../../schemas/filter-samples.js';
import type { Label } from '../../schemas/groups.js';
import type { RoundSettings } from './settings.js';
import { at, chunk, evenly, groupBy, range } from '../core/lists.js';
import { sigmoid } from '../core/odds.js';
import type { MainState } from './filter/labels.js';
import { noiseFilter, type NoiseFilter } from './filter/noise-filter.js';
import { rollOut, type Selection } from './filter/rollouts.js';
import { poolOf, SupplementaryAgent } from '../extract/supplementary-agent.js';
import { batchesByLength } from '../extract/network/batches.js';
import { classify } from '../extract/network/classifier.js';
import { encode, sentenceVectors } from '../extract/network/pcnn.js';
import type { View } from '../extract/features.js';
import type { Random } from '../core/random.js';
import { scoped, withNetwork } from '../extract/tensors/network.js';
import { flatMapInTurns, turn } from '../extract/tensors/turns.js';
import type { Model } from '../core/model/weights.js';
import { byStatement, type AgentDecision } from './decisions.js';
import { baseLogit, type Examples, type Positive } from './examples.js';
import { provenanceOf } from './provenance.js';
import { selectionLosses } from './selection-losses.js';

const GROUPS_PER_STEP = 16;
/** How many groups the supplementary agent's rates are measured on. */
const MEASURED_GROUPS = 1000;

const wholeGroup = ({ example }: Positive): View[] => example.views;

/** The noise filter's half of Algorithm 1: with the extractor frozen, both agents learn from its rewards. */
export class EstimatorTraining {
  readonly #filter: NoiseFilter;
  readonly supplementary: SupplementaryAgent;
  /** How far the main agent last believed each label. */
  #beliefs = new Map<Label, number>();

  constructor(
    private readonly model: Model,
    private readonly examples: Examples,
    private readonly settings: RoundSettings,
    private readonly random: Random,
  ) {
    this.#filter = noiseFilter(settings, model, random);
    this.supplementary = new SupplementaryAgent(model, settings.supplementary);
  }

  /** Trains both agents, then lets the main one choose anew which labels the extractor learns from. */
  async run(steps: number): Promise<void> {
    if (this.settings.filter !== 'none') await this.#judge();
    if (this.settings.supplementary === 'nearest') return;
    const source = this.examples.positives.filter(({ example }) => example.views.length > 1);
    for (let step = 0; step < steps && source.length; step++) {
      this.#supplementaryStep(range(GROUPS_PER_STEP).map(() => this.random.pick(source)));
      await turn();
    }
  }

  /** What the main agent last decided, and what the supplementary one now does with some of the kept labels. */
  async decisions(): Promise<Record<Agent, AgentDecision[]>> {
    const { examples, supplementary: agent } = this;
    const main = examples.judged.map((positive) => ({
      positive,
      sentence: positive.example.pair.main,
      score: this.#keep(positive),
      dropped: examples.isDropped(positive),
    }));
    const kept = groupBy(
      examples.positives.filter(
        (positive) => positive.example.views.length > 1 && !examples.isDropped(positive),
      ),
      ({ property }) => property,
    );
    const measured = [...kept.values()].flatMap((same) =>
      evenly(same, Math.ceil(MEASURED_GROUPS / kept.size)),
    );
    const supplementary = await flatMapInTurns(chunk(measured, GROUPS_PER_STEP), (positives) => {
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
    return { main: byStatement(main), supplementary };
  }

  #keep({ label }: Positive): number {
    return this.#beliefs.get(label) ?? 1;
  }

  async #judge(): Promise<void> {
    const seen = await this.#mainStates();
    const { keep, dropped } = this.#filter(seen);
    this.examples.drop(seen.flatMap(({ positive }, i) => (dropped[i] ? [positive] : [])));
    this.#beliefs = new Map(seen.map(({ positive }, i) => [positive.label, at(keep, i)]));
  }

  /**
   * The reward of a main sentence comes from that sentence alone. With its supplements, a wrongly labelled one
   * would be paid for what another sentence says.
   */
  #mainStates(): Promise<(MainState & { positive: Positive })[]> {
    const groups = this.examples.judged.map((positive) => {
      const { features, views, pair } = positive.example;
      return { positive, views: [features.alone(at(views, 0), pair)] };
    });
    return flatMapInTurns(
      batchesByLength(groups, ({ views }) => views),
      (batch) =>
        withNetwork(this.model, (network) => {
          const mains = batch.map(({ views }) => views);
          const encoded = encode(network, mains.flat());
          const asked = batch.map(({ positive }) => [positive.property]);
          const corrections = classify(network, encoded, mains, asked).logits.dataSync();
          const vectorOf = sentenceVectors(encoded);
          return batch.map(({ positive, views }, i) => {
            const { example, label, property, reading, ceiling } = positive;
            return {
              positive,
              property,
              reading,
              ceiling,
              vector: vectorOf(at(views, 0)),
              reward: sigmoid(baseLogit(example, property) + at(corrections, i)),
              ...provenanceOf(example.page, label, example.pair.main),
            };
          });
        }),
    );
  }

  #supplementaryStep(positives: Positive[]): void {
    const groups = positives.map(wholeGroup);
    const outcomes = withNetwork(this.model, (network) => {
      const encoded = encode(network, [...new Set(groups.flat())]);
      const vectorOf = sentenceVectors(encoded);
      const rewardsOf = (selections: Selection[]): number[] => {
        const rewards = new Map<Selection, number>();
        for (const batch of batchesByLength(selections, ({ views }) => views)) {
          const losses = scoped(() => selectionLosses(network, encoded, batch, positives, this.examples));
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
        advantage: outcome.advantage * this.#keep(at(positives, outcome.pool)),
      })),
    );
  }
}
