import type { Decoder, ModelSpec } from '../../schemas/model.js';
import type { Subject } from '../constraints/atom.js';
import { constraintsOf, propertiesOf, rulesFor } from '../constraints/rules.js';
import { violationsOf } from '../constraints/violations.js';
import { at, sum } from '../lists.js';
import { sigmoid } from '../model/estimator/logistic.js';
import { Random } from '../model/random.js';
import type { Target } from '../model/training/targets.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import type { BinaryGraph } from '../ranking/binary-graph.js';
import type { Scoring } from '../ranking/factor-graph.js';
import { sampleRank, type Lesson, type RankSettings } from '../ranking/sample-rank.js';
import { TRUTHS } from '../ranking/truth.js';
import { EXTRACTOR_WEIGHTS } from './features.js';
import type { Hypothesis } from './hypotheses.js';
import { decideGreedily, decideJointly, FeatureIndex, margins, pageGraph } from './page-graph.js';

/** A page that the extractor never trained on, as it read it. */
export interface DecoderExample {
  subject: Subject;
  hypotheses: Hypothesis[];
  /** One for each hypothesis, if the page has labels. */
  targets?: Target[];
}

export const SETTINGS: RankSettings = {
  truth: TRUTHS['self+constraints'],
  epochs: { supervised: 10, joint: 5 },
  proposals: 2,
  rate: { labelled: 0.01, unlabelled: 0.0003 },
  margin: 1,
  temperature: 1,
};
/**
 * What it costs to depart from the extractor where the labels are silent. Labels speak only of properties that the
 * subject has, so without this the decoder would learn that the best date on any page is a date of death.
 */
export const TUNE = { SILENT_COST: 0.2, WEAK: 1 };
const SLOPES = [1, 0.8, 1.25, 0.6, 1.5, 0.4, 2, 3];

function lessonOf(graph: BinaryGraph, targets: readonly Target[], start: Scoring): Lesson<BinaryGraph> {
  decideGreedily(graph, start);
  return {
    graph,
    labels: {
      values: Int32Array.from(targets, ({ target, weight }, i) => (weight ? target : graph.values[i]!)),
      costs: Float32Array.from(
        targets,
        ({ weight }) => (weight === 0.5 ? weight * TUNE.WEAK : weight) || TUNE.SILENT_COST,
      ),
    },
  };
}

/** The slope under which the margins best foretell the labels. */
function fitSlope(labelled: readonly { graph: BinaryGraph; targets: Target[] }[], scoring: Scoring): number {
  const judged = labelled.flatMap(({ graph, targets }) => {
    decideJointly(graph, scoring);
    return margins(graph, scoring).map((margin, i) => ({ margin, ...at(targets, i) }));
  });
  // A label that a constraint rules out has a margin that would outweigh all others.
  const loss = (slope: number): number =>
    sum(
      judged.map(
        ({ margin, target, weight }) => -weight * Math.log(0.01 + sigmoid((2 * target - 1) * slope * margin)),
      ),
    );
  return SLOPES.reduce((best, slope) => (loss(slope) < loss(best) ? slope : best));
}

/** Trains the joint decoder by SampleRank: on labels where there are any, and by the constraints where there are none. */
export async function learnDecoder(
  examples: readonly DecoderExample[],
  spec: ModelSpec,
  kb: KnowledgeBase,
  seed: number,
): Promise<Decoder['learned']> {
  const constraints = constraintsOf(spec, await propertiesOf(spec, kb));
  const index = new FeatureIndex();
  const graphs: { graph: BinaryGraph; targets?: Target[] }[] = [];
  for (const { subject, hypotheses, targets } of examples) {
    const rules = await rulesFor(hypotheses, subject, constraints, kb);
    graphs.push({ graph: pageGraph(hypotheses, violationsOf(hypotheses, rules), index), targets });
  }
  const labelled = graphs.flatMap(({ graph, targets }) => (targets ? [{ graph, targets }] : []));
  if (!labelled.length) return spec.decoder.learned;

  const start = index.scoring(EXTRACTOR_WEIGHTS);
  const lessons = {
    labelled: labelled.map(({ graph, targets }) => lessonOf(graph, targets, start)),
    unlabelled: graphs.filter(({ targets }) => !targets).map(({ graph }) => graph),
    infer: decideJointly,
  };
  const scoring = sampleRank(lessons, start, SETTINGS, new Random(seed));
  const weights = Object.entries(index.named(scoring)).map(
    ([name, weight]) => [name, Number(weight.toFixed(4))] as const,
  );
  return {
    weights: { ...EXTRACTOR_WEIGHTS, ...Object.fromEntries(weights.filter(([, weight]) => weight !== 0)) },
    slope: fitSlope(labelled, scoring),
  };
}
