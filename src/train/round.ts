import { omit } from 'es-toolkit/object/omit';
import type { LabelledPage } from '../../schemas/groups.js';
import type { RoundReport } from '../../schemas/model.js';
import { at, range } from '../core/lists.js';
import { PROFILES } from '../core/model/profiles.js';
import { growModel, type Model } from '../core/model/weights.js';
import { Random } from '../core/random.js';
import { secondsSince } from '../core/stopwatch.js';
import type { DecoderTraining } from '../decode/learn.js';
import { ServedLayers } from '../extract/network/served-layers.js';
import { calibrate } from './calibration.js';
import { decoderLessons } from './decoder-lessons.js';
import { samplesOf, tallyOf, type PageSample } from './decisions.js';
import { EstimatorTraining } from './estimator-training.js';
import type { Examples, Sieve } from './examples.js';
import { ExtractorTraining } from './extractor-training.js';
import { judge, readHeldOut } from './gate.js';
import { Rehearsal } from './rehearsal.js';
import { repertoireOf, type Repertoire } from './repertoire.js';
import { scoredExamples } from './screening.js';
import type { RoundSettings } from './settings.js';
import { study, type RoundStart, type Study } from './study.js';
import { pretrainWords } from './word-vectors.js';

const ALTERNATIONS = 6;
/** The supplementary agent takes one step for this many of the extractor's. */
const EXTRACTOR_STEPS_PER_AGENT_STEP = 16;

export interface RoundResult {
  model: Model;
  report: RoundReport;
  /** What its decoder learned from. */
  lessons: DecoderTraining;
  samples: PageSample[];
}

/** Algorithm 1 on frozen layers, and then the layers on what the filter kept. */
async function trainExtractor(
  model: Model,
  examples: Examples,
  { encoder, budget }: Study,
  settings: RoundSettings,
  {
    random,
    rehearsal,
    trainsLayers,
    onProgress,
  }: { random: Random; rehearsal?: Rehearsal; trainsLayers: boolean; onProgress: (share: number) => void },
): Promise<
  Omit<RoundReport, 'pages' | 'heldOutPages' | 'seconds' | 'promoted' | 'samples'> &
    Pick<RoundResult, 'samples'>
> {
  await new ServedLayers(model, encoder).serve(
    examples.all.flatMap(({ views }) => views),
    true,
  );
  const aPass = examples.all.length / PROFILES[model.spec.profile].batch;
  const stepsEach = Math.ceil(budget.headSteps(aPass) / ALTERNATIONS);
  const headSteps = stepsEach * ALTERNATIONS;
  const extractor = new ExtractorTraining(model, examples, { trainsLayers: false, rehearsal }, random);
  const estimator = new EstimatorTraining(model, examples, settings, random);
  const losses: number[] = [];
  for (const i of range(ALTERNATIONS)) {
    // The filter compares sentences by the extractor's vectors, which at first say nothing.
    if (i) await estimator.run(Math.ceil(stepsEach / EXTRACTOR_STEPS_PER_AGENT_STEP));
    losses.push(await extractor.run(range(stepsEach).map((n) => (i * stepsEach + n + 1) / (headSteps + 1))));
    onProgress((i + 1) / (2 * ALTERNATIONS));
  }
  const { main, supplementary } = await estimator.decisions();

  const layers = new ExtractorTraining(model, examples, { trainsLayers: true, rehearsal }, random);
  let layerSteps = 0;
  for (const progress of trainsLayers && !model.spec.sizes.words ? budget.layerSteps(aPass) : []) {
    await layers.run([progress]);
    layerSteps++;
    onProgress((1 + progress) / 2);
  }
  return {
    steps: headSteps + layerSteps,
    layerSteps,
    losses,
    filter: tallyOf(main),
    supplementary: tallyOf(supplementary),
    maxDropShare: settings.filter === 'none' ? 0 : settings.maxDropShare,
    ...estimator.supplementary.mix,
    samples: [...samplesOf('main', main), ...samplesOf('supplementary', supplementary)],
  };
}

/** A round halfway. It holds no sightings and no examples, as the decoder needs their memory. */
interface TrainedReader {
  studied: Omit<Study, 'sightings'>;
  random: Random;
  model: Model;
  trained: Awaited<ReturnType<typeof trainExtractor>>;
  sieve: Sieve;
  repertoire?: Repertoire;
}

/** The pair scorer for new properties, and the extractor with its noise filter. */
export async function trainReading(
  studied: Study,
  settings: RoundSettings,
  onProgress: (share: number) => void,
  { trainsLayers = true } = {},
): Promise<TrainedReader | undefined> {
  const { afresh, given, earlier, spec, witnessed } = studied;
  const random = new Random(settings.seed);
  const model = growModel(spec, earlier, random);
  const examples = await scoredExamples(model, studied, settings, random);
  if (!examples.all.length) return undefined;
  if (afresh && PROFILES[spec.profile].pretrainsWords)
    pretrainWords(
      model,
      examples.all.flatMap(({ views }) => views.map(({ tokens }) => tokens)),
      random,
    );
  const repertoire = await repertoireOf(earlier, witnessed, given);
  const trained = await trainExtractor(model, examples, studied, settings, {
    random,
    rehearsal: repertoire && (await Rehearsal.of(repertoire, given.encoder)),
    trainsLayers,
    onProgress,
  });
  return { studied: omit(studied, ['sightings']), random, model, trained, sieve: examples.sieve, repertoire };
}

/** Calibration, the decoder and the gate. */
export async function finishRound(
  { studied, random, model, trained: { samples, ...trained }, sieve, repertoire }: TrainedReader,
  settings: RoundSettings,
  onProgress: (share: number) => void,
): Promise<RoundResult> {
  const { from, afresh, spec, taught, witnessed, targets, pages, budget } = studied;
  const models = afresh ? [model] : [model, from];
  const [own, serving] = await readHeldOut(studied, models, settings.steps, random);
  const decoder = { ...spec.decoder, ...settings.decoder };
  model.spec = { ...calibrate(own!.read, spec, witnessed, targets), decoder };
  const lessons = await decoderLessons(model, own!.read, studied, {
    sieve: settings.filter === 'none' ? undefined : sieve,
    random,
    onProgress: (share) => onProgress(0.1 + 0.8 * share),
  });
  decoder.learned = lessons.learn(decoder.learned, random);
  const judged = await judge(own!, serving, studied, repertoire);
  const ids = taught.map((row) => at(spec.properties, row).id);
  const report = { pages, taught: ids, seconds: secondsSince(budget.started), ...trained, ...judged };
  return { model, report, lessons, samples };
}

/** One training round. It gives nothing while the pages are too few to teach any property. */
export async function runRound(
  sample: readonly LabelledPage[],
  start: RoundStart,
  settings: RoundSettings,
  onProgress: (share: number) => void = () => undefined,
): Promise<RoundResult | undefined> {
  // No variable here holds the study, so that its sightings can be freed.
  const reader = await study(sample, start, settings, (share) => onProgress(0.2 * share)).then(
    (studied) => studied && trainReading(studied, settings, (share) => onProgress(0.2 + 0.4 * share)),
  );
  return reader && finishRound(reader, settings, (share) => onProgress(0.6 + 0.4 * share));
}
