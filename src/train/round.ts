import type { LabelledPage } from '../../schemas/groups.js';
import type { RoundReport } from '../../schemas/model.js';
import type { Encoder } from '../core/encoder.js';
import type { Language } from '../core/language.js';
import type { DecoderExample } from '../decode/learn.js';
import { serveLayers } from '../extract/network/layers.js';
import { at, range } from '../core/lists.js';
import { blankSpec, PROFILES } from '../core/model/profiles.js';
import { growModel, withNewHeads, type Model } from '../core/model/weights.js';
import { Random } from '../core/random.js';
import { samplesOf, tallyOf, type PageSample } from './decisions.js';
import { GivenEncoder } from './documents.js';
import { EstimatorTraining } from './estimator-training.js';
import { Examples } from './examples.js';
import { ExtractorTraining } from './extractor-training.js';
import { judge } from './gate.js';
import { Rehearsal } from './rehearsal.js';
import { repertoireOf } from './repertoire.js';
import { trainingPages } from './sample.js';
import { trainScorer } from './scorer-training.js';
import type { RoundSettings } from './settings.js';
import { Sighter, type Sighting } from './sightings.js';
import { nextSpec } from './signatures.js';
import { Targets } from './targets.js';
import { pretrainWords } from './word-vectors.js';

const ALTERNATIONS = 6;
/** The supplementary agent takes one step for this many of the extractor's. */
const EXTRACTOR_STEPS_PER_AGENT_STEP = 16;
/** A small sample gets fewer steps than the budget: enough to see each example this often. */
const PASSES = { heads: 4, layers: 1 };
const LEAST_STEPS = 150;
/** A step that trains the transformer layers costs some thirty others, so they get at most this share of the budget. */
const LAYER_SHARE = 0.15;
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

interface RoundResult {
  model: Model;
  report: RoundReport;
  /** What its decoder is to learn from. */
  decoderExamples: DecoderExample[];
  samples: PageSample[];
}

/** Algorithm 1 on frozen layers, and then the layers on what the filter kept. */
async function trainExtractor(
  model: Model,
  examples: Examples,
  { encoder, trainsLayers }: RoundStart,
  settings: RoundSettings,
  {
    random,
    rehearsal,
    onProgress,
  }: { random: Random; rehearsal?: Rehearsal; onProgress: (share: number) => void },
): Promise<
  Omit<RoundReport, 'pages' | 'heldOutPages' | 'seconds' | 'promoted' | 'samples'> &
    Pick<RoundResult, 'samples'>
> {
  const read = new Set([...examples.all, ...examples.positives.map(({ example }) => example)]);
  await serveLayers(
    [...read].flatMap(({ views }) => views),
    model,
    encoder,
    true,
  );
  const aPass = examples.all.length / PROFILES[model.spec.profile].batch;
  const stepsEach = Math.ceil(
    Math.min(settings.steps, Math.max(LEAST_STEPS, PASSES.heads * aPass)) / ALTERNATIONS,
  );
  const extractor = new ExtractorTraining(
    model,
    examples,
    { steps: stepsEach * ALTERNATIONS, trainsLayers: false, rehearsal },
    random,
  );
  const estimator = new EstimatorTraining(model, examples, settings, random);
  const losses: number[] = [];
  for (const i of range(ALTERNATIONS)) {
    // The filter compares sentences by the extractor's vectors, which at first say nothing.
    if (i) await estimator.run(Math.ceil(stepsEach / EXTRACTOR_STEPS_PER_AGENT_STEP));
    losses.push(await extractor.run(stepsEach));
    onProgress((i + 1) / (2 * ALTERNATIONS));
  }
  const { main, supplementary } = await estimator.decisions();

  const hasLayers = trainsLayers && !model.spec.sizes.words;
  const steps = hasLayers ? Math.floor(Math.min(LAYER_SHARE * settings.steps, PASSES.layers * aPass)) : 0;
  const layers = new ExtractorTraining(model, examples, { steps, trainsLayers: true, rehearsal }, random);
  for (const step of range(steps)) {
    await layers.run(1);
    onProgress((1 + (step + 1) / steps) / 2);
  }
  return {
    steps: stepsEach * ALTERNATIONS + steps,
    losses,
    filter: tallyOf(main),
    supplementary: tallyOf(supplementary),
    maxDropShare: settings.filter === 'none' ? 0 : settings.maxDropShare,
    ...estimator.supplementary.mix,
    samples: [...samplesOf('main', main), ...samplesOf('supplementary', supplementary)],
  };
}

/**
 * One training round: the pair scorer for new properties, the extractor with its noise filter, and then calibration
 * and the gate. It gives nothing while the pages are too few to teach any property.
 */
export async function runRound(
  sample: readonly LabelledPage[],
  start: RoundStart,
  settings: RoundSettings,
  onProgress: (share: number) => void = () => undefined,
): Promise<RoundResult | undefined> {
  const started = performance.now();
  const [random, given] = [new Random(settings.seed), new GivenEncoder(start.encoder, start.language)];
  const { from, afresh } = start;
  const earlier = afresh ? withNewHeads(blankSpec(settings.profile, from.spec.encoder), from, random) : from;
  const training = trainingPages(sample, random);
  const { spec, taught, witnessed } = nextSpec(training, earlier.spec, start.encoder.spec);
  if (!taught.length) return undefined;
  const [model, targets] = [growModel(spec, earlier, random), new Targets(training)];

  const [sighter, sightings] = [new Sighter(model, taught, given, random), [] as Sighting[]];
  const budget = Math.max(LEAST_PIECES, PIECES_A_STEP * settings.steps);
  let pages = 0;
  while (pages < training.length && sighter.pieces < budget) {
    for (const sighting of await sighter.sight(at(training, pages++))) sightings.push(sighting);
    onProgress(0.3 * Math.min(1, Math.max(pages / training.length, sighter.pieces / budget)));
  }
  await trainScorer(
    model,
    witnessed.filter((row) => !at(spec.properties, row).tuned),
    sightings,
    targets,
    random,
  );

  const examples = new Examples(sightings.splice(0), spec, targets);
  if (!examples.all.length) return undefined;
  if (afresh && PROFILES[spec.profile].pretrainsWords)
    pretrainWords(
      model,
      examples.all.flatMap(({ views }) => views.map(({ tokens }) => tokens)),
      random,
    );
  const repertoire = await repertoireOf(earlier, witnessed, given);
  const { samples, ...trained } = await trainExtractor(model, examples, start, settings, {
    random,
    rehearsal: repertoire && (await Rehearsal.of(repertoire, start.encoder)),
    onProgress: (share) => onProgress(0.3 + 0.55 * share),
  });

  const { decoderExamples, ...judged } = await judge(sample, model, afresh ? undefined : from, {
    given,
    taught: witnessed,
    repertoire,
    targets,
    random,
    steps: settings.steps,
  });
  const seconds = Math.round((performance.now() - started) / 100) / 10;
  return { model, report: { pages, seconds, ...trained, ...judged }, decoderExamples, samples };
}
