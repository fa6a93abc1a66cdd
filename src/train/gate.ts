import type { LabelledPage } from '../../schemas/groups.js';
import type { HeldOutScore, RoundReport } from '../../schemas/model.js';
import type { Model } from '../core/model/weights.js';
import type { Random } from '../core/random.js';
import type { GivenEncoder } from './documents.js';
import { scoreHeldOut } from './held-out.js';
import { shareKept, type Repertoire } from './repertoire.js';
import { reread, type RereadPage } from './reread.js';
import { inOrderOfWorth, isHeldOut, isJudged, withinBudget } from './sample.js';
import type { Targets } from './targets.js';
import { fitsVerdictsBetter } from './verdict-fit.js';

/** The characters to judge by: twenty articles, or more in a longer round. */
const BUDGET = { least: 400_000, aStep: 1100 };

/** The share of its repertoire that a round's model must keep. */
const LEAST_KEPT = 0.9;

interface Round {
  sample: readonly LabelledPage[];
  given: GivenEncoder;
  targets: Targets;
}

/** A model, and the held-out pages as it reads them. */
export interface Contender {
  model: Model;
  read: RereadPage[];
}

export async function readHeldOut(
  { sample, given }: Round,
  models: readonly Model[],
  steps: number,
  random: Random,
): Promise<Contender[]> {
  const judged = inOrderOfWorth(
    sample.filter((page) => isJudged(page) && isHeldOut(page)),
    random,
  );
  const read = await reread(
    withinBudget(judged, Math.max(BUDGET.least, BUDGET.aStep * steps)),
    models,
    given,
  );
  return models.map((model, i) => ({ model, read: read[i] ?? [] }));
}

/** With no held-out label, verdicts decide. Failing those, a model that reads a new property is better than one that can't. */
async function isLikelyBetter(model: Model, serving: Model, { sample, given }: Round): Promise<boolean> {
  return (
    model.spec.properties.length > serving.spec.properties.length ||
    fitsVerdictsBetter(sample, model, serving, given)
  );
}

/** Says whether a round's model may take the place of the one that serves, by the facts that each would write. */
export async function judge(
  { model, read }: Contender,
  serving: Contender | undefined,
  round: Round,
  repertoire?: Repertoire,
): Promise<Pick<RoundReport, 'heldOutPages' | 'score' | 'servingScore' | 'kept' | 'promoted'>> {
  const { spec } = model;
  const score = await scoreHeldOut(read, spec, spec, round.targets);
  const servingScore = serving && (await scoreHeldOut(serving.read, serving.model.spec, spec, round.targets));
  const kept = repertoire && (await shareKept(repertoire, model, round.given));
  const isBetter = async (than: Model): Promise<boolean> =>
    score ? isNoWorse(score, servingScore) : isLikelyBetter(model, than, round);
  const promoted = !serving || ((kept ?? 1) >= LEAST_KEPT && (await isBetter(serving.model)));
  return { heldOutPages: read.length, score, servingScore, kept, promoted };
}

/** The gate for every model but the first. What could not be measured does not pass. */
export function isNoWorse(score: HeldOutScore | undefined, serving: HeldOutScore | undefined): boolean {
  // Qualifiers are fewer than triples, so their score is the noisier and counts half.
  const overall = ({ triples, qualifiers }: HeldOutScore): number => 2 * triples + qualifiers;
  return score !== undefined && serving !== undefined && overall(score) >= overall(serving);
}
