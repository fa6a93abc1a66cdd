import type { LabelledPage } from '../../schemas/groups.js';
import type { Encoder } from '../core/encoder.js';
import type { Language } from '../core/language.js';
import { at } from '../core/lists.js';
import { blankSpec } from '../core/model/profiles.js';
import { growModel, withNewHeads, type Model } from '../core/model/weights.js';
import { Random } from '../core/random.js';
import { Budget, type Hardware } from './budget.js';
import { GivenEncoder } from './documents.js';
import { trainingPages } from './sample.js';
import type { RoundSettings } from './settings.js';
import { Sighter, type Sighting } from './sightings.js';
import { nextSpec, type NextSpec } from './signatures.js';
import { Targets } from './targets.js';

export interface RoundStart {
  /** The model to go on from, which is also the gate's baseline. */
  from: Model;
  /** Keep only its transformer layers, as where no model serves yet. */
  afresh?: boolean;
  encoder: Encoder;
  language: Language;
  hardware: Hardware;
  /** What a builder has left of a page, if it shares the trainer's folder. */
  cachedWindows?: GivenEncoder['cachedWindows'];
}

/** All of a round that the frozen encoder does. Training changes none of it, so several models can share one. */
export interface Study extends RoundStart, NextSpec {
  sample: readonly LabelledPage[];
  budget: Budget;
  given: GivenEncoder;
  /** The weights to start from, which are to grow to `spec`. */
  earlier: Model;
  targets: Targets;
  /** In the order of their worth. */
  training: LabelledPage[];
  /** How many of them the extractor's budget was enough for. */
  pages: number;
  sightings: Sighting[];
}

/** Gives nothing while the pages are too few to teach any property. */
export async function study(
  sample: readonly LabelledPage[],
  start: RoundStart,
  { seed, steps, roundBudget, profile }: RoundSettings,
  onProgress: (share: number) => void,
): Promise<Study | undefined> {
  const budget = new Budget(steps, start.hardware, roundBudget);
  const [random, given] = [
    new Random(seed),
    new GivenEncoder(start.encoder, start.language, start.cachedWindows),
  ];
  const { from, afresh } = start;
  const earlier = afresh ? withNewHeads(blankSpec(profile, from.spec.encoder), from, random) : from;
  const training = trainingPages(sample, random);
  const next = nextSpec(training, earlier.spec, start.encoder.spec);
  const { spec, taught } = next;
  if (!taught.length) return undefined;

  const sighter = new Sighter(
    growModel(spec, earlier, random),
    taught,
    given,
    random,
    afresh ? from : undefined,
  );
  const sightings: Sighting[] = [];
  let pages = 0;
  while (pages < training.length && budget.encoded(sighter.pieces) < 1) {
    for (const sighting of await sighter.sight(at(training, pages++))) sightings.push(sighting);
    onProgress(Math.min(1, Math.max(pages / training.length, budget.encoded(sighter.pieces))));
  }
  const targets = new Targets(training);
  return { ...start, ...next, sample, budget, given, earlier, targets, training, pages, sightings };
}
