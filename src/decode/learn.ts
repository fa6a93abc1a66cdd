import type { Decoder } from '../../schemas/decoder.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { Rules, SubjectAtoms } from './constraints/atom.js';
import { constraintsOf } from './constraints/rules.js';
import { at } from '../core/lists.js';
import type { Random } from '../core/random.js';
import type { BinaryGraph } from './ranking/binary-graph.js';
import type { Scoring } from './ranking/factor-graph.js';
import { sampleRank, type Lesson, type RankSettings } from './ranking/sample-rank.js';
import { TRUTHS } from './ranking/truth.js';
import { decide } from './decide.js';
import { READER_WEIGHTS } from './features.js';
import { fitCalibration, type Judged } from './fit-calibration.js';
import type { Hypothesis } from './hypotheses.js';
import { assignInTurn, assignJointly, FeatureIndex, margins, taughtGraph } from './taught-graph.js';
import type { Features } from './wording.js';

/** A hypothesis, and what its page's labels say of it, if anything. */
export interface LabelledHypothesis extends Hypothesis {
  label?: Omit<Judged, 'logit'>;
}

/** One subject of a page, as it was read. */
export type DecoderExample = SubjectAtoms<LabelledHypothesis>;

const SETTINGS: RankSettings = {
  truth: TRUTHS['self+constraints'],
  epochs: { supervised: 6, joint: 3 },
  proposals: 2,
  rate: { labelled: 0.2, unlabelled: 0.006 },
  margin: 'soft',
  temperature: 1,
};
/**
 * What it costs to depart from the reader where the labels are silent, if an error costs 1. Labels speak only of properties
 * that the subject has, so without this the decoder would learn that the best date on any page is a date of death.
 */
const SILENT_COST = 0.05;
/** Where the reader is this sure against a distant label, the text merely mentions the pair, or the knowledge base lacks it. */
const SURE = 2;
/** A weight is kept if this many pages had its feature. A rarer one has only learned its pages by heart. */
const LEAST_PAGES = 4;
const MOST_WEIGHTS = 8000;

/** An example without its words, which take ten times the memory. */
interface Exercise {
  graph: BinaryGraph;
  variables: (Pick<LabelledHypothesis, 'label' | 'logit'> & { isTriple: boolean })[];
}

const isLabelled = ({ variables }: Exercise): boolean => variables.some(({ label }) => label);

function trusted({ label, logit, isTriple }: Exercise['variables'][number]): LabelledHypothesis['label'] {
  if (!label || label.isExact) return label;
  // The reader has not even seen a distant qualifier, so its doubt says nothing.
  return (label.target ? !isTriple || logit > -SURE : logit < SURE) ? label : undefined;
}

function lessonOf({ graph, variables }: Exercise, start: Scoring): Lesson<BinaryGraph> {
  assignInTurn(graph, start);
  const labels = variables.map(trusted);
  return {
    graph,
    labels: {
      values: Int32Array.from(labels, (label, i) => label?.target ?? at(graph.values, i)),
      costs: Float32Array.from(labels, (label) => (label ? Math.min(1, 2 * label.weight) : SILENT_COST)),
    },
  };
}

function judgedMargins({ graph, variables }: Exercise, scoring: Scoring): Judged[] {
  assignJointly(graph, scoring);
  return margins(graph, scoring).flatMap((logit, i) => {
    const { label, isTriple } = at(variables, i);
    return label && isTriple ? [{ ...label, logit }] : [];
  });
}

/** Trains the joint decoder by SampleRank: on labels where there are any, and by the constraints where there are none. */
export class DecoderTraining {
  readonly #index = new FeatureIndex();
  readonly #rules: Rules;
  readonly #exercises = { training: [] as Exercise[], heldOut: [] as Exercise[] };

  constructor(spec: ModelSpec) {
    this.#rules = { constraints: constraintsOf(spec), hierarchy: new Map() };
  }

  /** Takes one page's examples. Those that are held out fit only the line that turns margins into odds. */
  add(examples: readonly DecoderExample[], use: 'training' | 'heldOut'): void {
    this.#index.turnPage();
    for (const example of examples) {
      const { accepted, violations } = decide(example, this.#rules, { method: 'greedy' });
      const { graph, variables } = taughtGraph(example.atoms, violations, accepted, this.#index);
      this.#exercises[use].push({
        graph,
        variables: variables.map(({ label, logit, owner }: LabelledHypothesis) => ({
          label,
          logit,
          isTriple: !owner,
        })),
      });
    }
  }

  /** It goes on from the `earlier` weights, and with no label at all they stay as they are. */
  learn(earlier: Decoder['learned'], random: Random, labelShare = 1): Decoder['learned'] {
    const exercises = this.#exercises.training.map(({ graph, variables }) => ({
      graph,
      variables: variables.map((one) => (random.chance(labelShare) ? one : { ...one, label: undefined })),
    }));
    const labelled = exercises.filter(isLabelled);
    if (!labelled.length) return earlier;

    const known = earlier?.weights ?? READER_WEIGHTS;
    const start = this.#index.scoring(known);
    const lessons = {
      labelled: labelled.map((one) => lessonOf(one, start)),
      unlabelled: exercises.flatMap((one) => (isLabelled(one) ? [] : [one.graph])),
      infer: assignJointly,
    };
    const learned = this.#index.named(sampleRank(lessons, start, SETTINGS, random), LEAST_PAGES);
    const weights = heaviest({ ...known, ...learned });
    const scoring = this.#index.scoring(weights);
    return {
      weights,
      margins: fitCalibration(this.#exercises.heldOut.flatMap((one) => judgedMargins(one, scoring))),
    };
  }
}

function heaviest(weights: Features): Features {
  return Object.fromEntries(
    Object.entries(weights)
      .map(([name, weight]) => [name, Number(weight.toFixed(3))] as const)
      .filter(([, weight]) => weight !== 0)
      .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))
      .slice(0, MOST_WEIGHTS),
  );
}
