import type { LabelledPage } from '../../schemas/groups.js';
import type { HeldOutScore, RoundReport } from '../../schemas/model.js';
import type { Model } from '../core/model/weights.js';
import { Random } from '../core/random.js';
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

/** Qualifiers are fewer than triples, so their score is the noisier and counts half. */
const overall = ({ triples, qualifiers }: HeldOutScore): number => 2 * triples + qualifiers;

/** It shows only that the round has learned more than it has spoiled, and not how well it reads other pages. */
async function fitsLabelsBetter(
  model: Model,
  serving: Model,
  { sample, given, targets }: Round,
): Promise<boolean> {
  const pages = withinBudget(inOrderOfWorth(sample.filter(isJudged), new Random(0)), BUDGET.least);
  const [read = [], served = []] = await reread(pages, [model, serving], given);
  const score = await scoreHeldOut(read, model.spec, model.spec, targets);
  const servingScore = await scoreHeldOut(served, serving.spec, model.spec, targets);
  return score !== undefined && servingScore !== undefined && overall(score) > overall(servingScore);
}

/** With no held-out label, the pages that it learned from decide if it adds a property, and else only the verdicts. */
function isLikelyBetter(model: Model, serving: Model, round: Round): Promise<boolean> {
  return model.spec.properties.length > serving.spec.properties.length
    ? fitsLabelsBetter(model, serving, round)
    : fitsVerdictsBetter(round.sample, model, serving, round.given);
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
  return score !== undefined && serving !== undefined && overall(score) >= overall(serving);
}
