import type { Decoder } from '../../schemas/decoder.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { SubjectAtoms } from './constraints/atom.js';
import { constraintsOf, rulesFor } from './constraints/rules.js';
import { at } from '../core/lists.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import { Random } from '../core/random.js';
import type { BinaryGraph } from './ranking/binary-graph.js';
import type { Scoring } from './ranking/factor-graph.js';
import { sampleRank, type Lesson, type RankSettings } from './ranking/sample-rank.js';
import { TRUTHS } from './ranking/truth.js';
import { decide } from './decide.js';
import { READER_WEIGHTS } from './features.js';
import { fitCalibration, type Judged } from './fit-calibration.js';
import type { Hypothesis } from './hypotheses.js';
import {
  assignInTurn,
  assignJointly,
  FeatureIndex,
  margins,
  taughtGraph,
  type TaughtGraph,
} from './taught-graph.js';

/** A hypothesis, and what its page's labels say of it, if anything. */
export interface LabelledHypothesis extends Hypothesis {
  label?: Omit<Judged, 'logit'>;
}

/** One subject of a page that the extractor never trained on, as it was read. */
export type DecoderExample = SubjectAtoms<LabelledHypothesis>;

const SETTINGS: RankSettings = {
  truth: TRUTHS['self+constraints'],
  epochs: { supervised: 10, joint: 5 },
  proposals: 2,
  rate: { labelled: 0.01, unlabelled: 0.0003 },
  margin: 1,
  temperature: 1,
};
/**
 * What it costs to depart from the reader where the labels are silent. Labels speak only of properties that the
 * subject has, so without this the decoder would learn that the best date on any page is a date of death.
 */
const SILENT_COST = 0.2;
/** Where the reader is this sure against a distant label, the text merely mentions the pair, or the knowledge base lacks it. */
const SURE = 2;

const labelOf = (one: LabelledHypothesis): LabelledHypothesis['label'] => one.label;

function trusted({ label, logit }: LabelledHypothesis): LabelledHypothesis['label'] {
  return label && (label.isExact || (label.target ? logit > -SURE : logit < SURE)) ? label : undefined;
}

function lessonOf({ graph, variables }: TaughtGraph, start: Scoring): Lesson<BinaryGraph> {
  assignInTurn(graph, start);
  const labels = variables.map(trusted);
  return {
    graph,
    labels: {
      values: Int32Array.from(labels, (label, i) => label?.target ?? at(graph.values, i)),
      costs: Float32Array.from(labels, (label) => label?.weight ?? SILENT_COST),
    },
  };
}

function judgedMargins({ graph, variables }: TaughtGraph, scoring: Scoring): Judged[] {
  assignJointly(graph, scoring);
  return margins(graph, scoring).flatMap((logit, i) => {
    const one = at(variables, i);
    const label = labelOf(one);
    return label && !one.owner ? [{ ...label, logit }] : [];
  });
}

/**
 * Trains the joint decoder by SampleRank: on labels where there are any, and by the constraints where there are none.
 * It goes on from the model's earlier weights, and with no label at all they stay as they are.
 */
export async function learnDecoder(
  examples: readonly DecoderExample[],
  spec: ModelSpec,
  kb: KnowledgeBase,
  seed: number,
): Promise<Decoder['learned']> {
  const used = new Set(examples.flatMap(({ atoms }) => atoms.map(({ property }) => property)));
  const rules = await rulesFor(examples, constraintsOf(spec, await kb.entities(used)), kb);
  const index = new FeatureIndex();
  const graphs = examples.map((example) => {
    const { accepted, violations } = decide(example, rules, { method: 'greedy' });
    return taughtGraph(example.atoms, violations, accepted, index);
  });
  const isLabelled = ({ variables }: TaughtGraph): boolean => variables.some(labelOf);
  const labelled = graphs.filter(isLabelled);
  if (!labelled.length) return spec.decoder.learned;

  const earlier = spec.decoder.learned?.weights ?? READER_WEIGHTS;
  const start = index.scoring(earlier);
  const lessons = {
    labelled: labelled.map((one) => lessonOf(one, start)),
    unlabelled: graphs.flatMap((one) => (isLabelled(one) ? [] : [one.graph])),
    infer: assignJointly,
  };
  const scoring = sampleRank(lessons, start, SETTINGS, new Random(seed));
  const weights = Object.entries(index.named(scoring)).map(
    ([name, weight]) => [name, Number(weight.toFixed(4))] as const,
  );
  return {
    weights: { ...earlier, ...Object.fromEntries(weights.filter(([, weight]) => weight !== 0)) },
    margins: fitCalibration(labelled.flatMap((one) => judgedMargins(one, scoring))),
  };
}
