import type { Calibration, Decoder, ModelSpec } from '../../schemas/model.js';
import type { Subject } from '../constraints/atom.js';
import { constraintsOf, propertiesOf, rulesFor } from '../constraints/rules.js';
import { violationsOf } from '../constraints/violations.js';
import { at } from '../lists.js';
import { logit } from '../model/estimator/logistic.js';
import { Random } from '../random.js';
import { FAINT_NEGATIVE, type Target } from '../model/training/targets.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import type { BinaryGraph } from '../ranking/binary-graph.js';
import type { Scoring } from '../ranking/factor-graph.js';
import { sampleRank, type Lesson, type RankSettings } from '../ranking/sample-rank.js';
import { TRUTHS } from '../ranking/truth.js';
import { fitCalibration } from './confidence.js';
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

const SETTINGS: RankSettings = {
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
const SILENT_COST = 0.2;
/** F1 is best where all is accepted that is likelier than half of it, and for qualifiers that is well below even odds. */
const FALSE_QUALIFIER_SHARE = 0.4;

interface Labelled {
  graph: BinaryGraph;
  hypotheses: Hypothesis[];
  targets: Target[];
}

function lessonOf({ graph, hypotheses, targets }: Labelled, start: Scoring): Lesson<BinaryGraph> {
  decideGreedily(graph, start);
  return {
    graph,
    labels: {
      values: Int32Array.from(targets, ({ target, weight }, i) => (weight ? target : graph.values[i]!)),
      costs: Float32Array.from(
        targets,
        ({ weight, target }, i) =>
          weight * (at(hypotheses, i).owner && !target ? FALSE_QUALIFIER_SHARE : 1) || SILENT_COST,
      ),
    },
  };
}

/** Fits log-odds to the labels of the triples that a decoder has just accepted. */
function calibrationOf(pages: readonly Labelled[], logOddsOf: (page: Labelled) => number[]): Calibration {
  return fitCalibration(
    pages.flatMap((page) =>
      logOddsOf(page).flatMap((logOdds, i) => {
        const { target, weight } = at(page.targets, i);
        const isJudged =
          page.graph.values[i] && !at(page.hypotheses, i).owner && weight > FAINT_NEGATIVE.weight;
        return isJudged ? [{ logOdds, target, weight: 1 }] : [];
      }),
    ),
  );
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
  const graphs: { graph: BinaryGraph; hypotheses: Hypothesis[]; targets?: Target[] }[] = [];
  for (const { subject, hypotheses, targets } of examples) {
    const rules = await rulesFor(hypotheses, subject, constraints, kb);
    graphs.push({
      graph: pageGraph(hypotheses, violationsOf(hypotheses, rules), index),
      hypotheses,
      targets,
    });
  }
  const labelled = graphs.flatMap(({ targets, ...page }) => (targets ? [{ ...page, targets }] : []));
  if (!labelled.length) return spec.decoder.learned;

  const start = index.scoring(EXTRACTOR_WEIGHTS);
  const lessons = {
    labelled: labelled.map((page) => lessonOf(page, start)),
    unlabelled: graphs.filter(({ targets }) => !targets).map(({ graph }) => graph),
    infer: decideJointly,
  };
  const scoring = sampleRank(lessons, start, SETTINGS, new Random(seed));
  const weights = Object.entries(index.named(scoring)).map(
    ([name, weight]) => [name, Number(weight.toFixed(4))] as const,
  );
  return {
    weights: { ...EXTRACTOR_WEIGHTS, ...Object.fromEntries(weights.filter(([, weight]) => weight !== 0)) },
    margins: calibrationOf(labelled, ({ graph }) => {
      decideJointly(graph, scoring);
      return margins(graph, scoring);
    }),
    scores: calibrationOf(labelled, ({ graph, hypotheses }) => {
      decideGreedily(graph, start);
      return hypotheses.map(({ score }) => logit(score));
    }),
  };
}
