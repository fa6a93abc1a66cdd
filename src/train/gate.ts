import type { LabelledPage } from '../../schemas/groups.js';
import type { HeldOutScore, RoundReport } from '../../schemas/model.js';
import type { DecoderExample } from '../decode/learn.js';
import type { Model } from '../core/model/weights.js';
import type { Random } from '../core/random.js';
import { calibrate } from './calibration.js';
import { decoderExamples } from './decoder-examples.js';
import type { GivenEncoder } from './documents.js';
import { scoreHeldOut } from './held-out.js';
import { shareKept, type Repertoire } from './repertoire.js';
import { reread } from './reread.js';
import { inOrderOfWorth, isHeldOut, isJudged, withinBudget } from './sample.js';
import type { Targets } from './targets.js';
import { fitsVerdictsBetter } from './verdict-fit.js';

/** The characters to read again, of which a second reads some 15,000. The decoder needs about fifty articles to learn from. */
const BUDGET = { heldOut: 400_000, heldOutAStep: 1100, unlabelled: 60_000 };

/** The share of its repertoire that a round's model must keep. */
const LEAST_KEPT = 0.9;

interface Round {
  given: GivenEncoder;
  /** The rows of the properties that it teaches. */
  taught: readonly number[];
  repertoire?: Repertoire;
  targets: Targets;
  random: Random;
  steps: number;
}

export interface Judgement extends Pick<
  RoundReport,
  'heldOutPages' | 'score' | 'servingScore' | 'kept' | 'promoted'
> {
  decoderExamples: DecoderExample[];
}

/** Calibrates a round's model on the held-out pages, in place, and says whether it may take the place of the one that serves. */
export async function judge(
  sample: readonly LabelledPage[],
  model: Model,
  serving: Model | undefined,
  { given, taught, repertoire, targets, random, steps }: Round,
): Promise<Judgement> {
  const judged = inOrderOfWorth(
    sample.filter((page) => isJudged(page) && isHeldOut(page)),
    random,
  );
  const heldOut = withinBudget(judged, Math.max(BUDGET.heldOut, BUDGET.heldOutAStep * steps));
  const [read = [], served = []] = await reread(heldOut, serving ? [model, serving] : [model], given);
  const spec = (model.spec = calibrate(read, model.spec, taught, targets));
  const score = await scoreHeldOut(read, spec, spec, targets);
  const servingScore = serving && (await scoreHeldOut(served, serving.spec, spec, targets));
  const kept = repertoire && (await shareKept(repertoire, model, given));
  // Where verdicts are all that there is to measure by, they decide.
  const fits = serving && !score && (await fitsVerdictsBetter(sample, model, serving, given));
  // With nothing to measure by, a model that reads a new property is still better than one that can't.
  const isWider = serving && !score && spec.properties.length > serving.spec.properties.length;
  const promoted =
    !serving || ((fits || isWider || isNoWorse(score, servingScore)) && (kept ?? 1) >= LEAST_KEPT);
  const verdict = { heldOutPages: heldOut.length, score, servingScore, kept, promoted };
  if (!promoted || !score) return { ...verdict, decoderExamples: [] };

  const unjudged = withinBudget(random.shuffled(sample.filter((page) => !isJudged(page))), BUDGET.unlabelled);
  const [unlabelled = []] = await reread(unjudged, [model], given);
  return {
    ...verdict,
    decoderExamples: [...read, ...unlabelled].flatMap((page) => decoderExamples(page, spec, targets)),
  };
}

/** The gate for every model but the first. What could not be measured does not pass. */
export function isNoWorse(score: HeldOutScore | undefined, serving: HeldOutScore | undefined): boolean {
  // Qualifiers are fewer than triples, so their score is the noisier and counts half.
  const overall = ({ triples, qualifiers }: HeldOutScore): number => 2 * triples + qualifiers;
  return score !== undefined && serving !== undefined && overall(score) >= overall(serving);
}
