import type { LabelledPage } from '../../schemas/groups.js';
import type { Encoder } from '../core/encoder.js';
import type { Language } from '../core/language.js';
import { at } from '../core/lists.js';
import { blankSpec } from '../core/model/profiles.js';
import { growModel, withNewHeads, type Model } from '../core/model/weights.js';
import { Random } from '../core/random.js';
import { GivenEncoder } from './documents.js';
import { trainingPages } from './sample.js';
import type { RoundSettings } from './settings.js';
import { Sighter, type Sighting } from './sightings.js';
import { nextSpec, type NextSpec } from './signatures.js';
import { Targets } from './targets.js';

/** The word pieces that a round may encode: this many for each step of its budget, and never fewer than the second. */
const [PIECES_A_STEP, LEAST_PIECES] = [500, 50_000];

export interface RoundStart {
  /** The model to go on from, which is also the gate's baseline. */
  from: Model;
  /** Keep only its transformer layers, as where no model serves yet. */
  afresh?: boolean;
  encoder: Encoder;
  language: Language;
  /** Whether the backend is fast enough to train the transformer layers. */
  trainsLayers: boolean;
}

/** All of a round that the frozen encoder does. Training changes none of it, so several models can share one. */
export interface Study extends RoundStart, NextSpec {
  sample: readonly LabelledPage[];
  given: GivenEncoder;
  /** The weights to start from, which are to grow to `spec`. */
  earlier: Model;
  targets: Targets;
  /** How many pages the budget was enough for. */
  pages: number;
  sightings: Sighting[];
}

/** Gives nothing while the pages are too few to teach any property. */
export async function study(
  sample: readonly LabelledPage[],
  start: RoundStart,
  { seed, steps, profile }: RoundSettings,
  onProgress: (share: number) => void,
): Promise<Study | undefined> {
  const [random, given] = [new Random(seed), new GivenEncoder(start.encoder, start.language)];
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
  const [budget, sightings] = [Math.max(LEAST_PIECES, PIECES_A_STEP * steps), [] as Sighting[]];
  let pages = 0;
  while (pages < training.length && sighter.pieces < budget) {
    for (const sighting of await sighter.sight(at(training, pages++))) sightings.push(sighting);
    onProgress(Math.min(1, Math.max(pages / training.length, sighter.pieces / budget)));
  }
  return { ...start, ...next, sample, given, earlier, targets: new Targets(training), pages, sightings };
}
