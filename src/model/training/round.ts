import type { LabelledPage } from '../../../schemas/groups.js';
import type { HeldOutScore, RoundReport } from '../../../schemas/model.js';
import type { DecoderExample } from '../../decoding/learn.js';
import { at, chunks, range, sum } from '../../lists.js';
import { PageFeatures, type Tokens } from '../features.js';
import { blankSpec, PROFILES } from '../profiles.js';
import { Random } from '../../random.js';
import { readCandidates } from '../reader.js';
import { flatMapInTurns } from '../tensors/turns.js';
import { growModel, type Model } from '../weights.js';
import { calibrate, shifted } from './calibration.js';
import { samplesOf, tallyOf, type PageSample } from './decisions.js';
import { decoderExample } from './decoder-examples.js';
import { EstimatorTraining } from './estimator-training.js';
import { BATCH, Examples } from './examples.js';
import { ExtractorTraining } from './extractor-training.js';
import { isHeldOut, scoreHeldOut, type ReadPage } from './held-out.js';
import { ScreenTraining } from './screen-training.js';
import type { RoundSettings } from './settings.js';
import { canTeachAfresh, nextSpec } from './signatures.js';
import { Targets } from './targets.js';
import { pretrainWords } from './word-vectors.js';

const ALTERNATIONS = 6;
/** The supplementary agent takes one step for this many of the extractor's. */
const EXTRACTOR_STEPS_PER_AGENT_STEP = 16;
/** A small sample gets fewer steps than the budget: enough to see each label this often. */
const MAX_PASSES = 3;
const MIN_STEPS = 150;
/** Before this, the extractor can't tell a hard label from a wrong one, and what is dropped is never learned. */
const PRETRAINING_STEPS = 100;
/**
 * Of the negatives that the screen dismisses, the extractor learns from this share, or about this many if that is more.
 * With too few, nothing would contradict a wrong label, and the filter could not see it.
 */
const EASY = { share: 0.1, least: 2000 };
/** How much is read to judge a model, and for its decoder to learn from without labels: some 130 and 50 articles. */
const CANDIDATES = { heldOut: 60_000, unlabelled: 20_000 };

/** The model that serves, if one does. Its base reads the properties that its own part does not. */
interface Serving {
  own?: Model;
  base?: Model;
  readsOwn?: ReadonlySet<string>;
}

interface RoundResult {
  model: Model;
  report: RoundReport;
  /** What its decoder is to learn from. */
  decoderExamples: DecoderExample[];
  samples: PageSample[];
}

const isJudged = ({ labels, annotated, rejected }: LabelledPage): boolean =>
  labels.length > 0 || (annotated ?? rejected) !== undefined;

function withinBudget(pages: readonly LabelledPage[], budget: number): LabelledPage[] {
  return pages.filter(({ candidates }) => (budget -= candidates.length) >= 0);
}

function* sentencesOf(pages: readonly LabelledPage[]): Generator<Tokens> {
  for (const page of pages) {
    const features = new PageFeatures(page);
    yield* new Set(
      page.candidates.flatMap((candidate) => features.views(candidate).map(({ tokens }) => tokens)),
    );
  }
}

/**
 * One training round: Algorithm 1 from the serving model on, then calibration and the gate. It gives nothing
 * while the pages are too few to teach any property.
 */
export async function runRound(
  sample: readonly LabelledPage[],
  { own: serving, base, readsOwn }: Serving,
  settings: RoundSettings,
  onProgress: (share: number) => void = () => undefined,
): Promise<RoundResult | undefined> {
  const started = performance.now();
  const random = new Random(settings.seed);
  const pages = sample.filter(isJudged);
  const training = pages.filter((page) => !isHeldOut(page));
  const spec = nextSpec(
    training,
    serving?.spec,
    blankSpec(settings.profile, settings.words),
    serving?.spec.general ? serving.spec : base?.spec,
  );
  const targets = new Targets(spec, training);
  const taught = new Set(spec.properties.map(({ id }) => id));
  if (!training.some(({ labels }) => labels.some(({ property }) => taught.has(property)))) return undefined;

  const model = growModel(spec, serving, random);
  if (!serving && PROFILES[spec.profile].pretrainsWords) pretrainWords(model, sentencesOf(training), random);
  const screen = new ScreenTraining(model, training, targets, random);
  const doubtful = screen.start(canTeachAfresh(training, serving?.spec));
  const easyShare = Math.max(
    EASY.share,
    EASY.least / sum(training.map(({ candidates }) => candidates.length)),
  );
  const isWorthReading = (page: LabelledPage, candidate: number): boolean =>
    doubtful.get(page)?.has(candidate) || random.chance(easyShare);
  const examples = new Examples(training, spec, targets, isWorthReading);
  const wanted = Math.max(MIN_STEPS, (MAX_PASSES * examples.positives.length) / BATCH.positives);
  const stepsEach = Math.ceil(Math.min(settings.steps, wanted) / ALTERNATIONS);
  const extractor = new ExtractorTraining(model, examples, stepsEach * ALTERNATIONS, random);
  const estimator = new EstimatorTraining(model, examples, settings, random);
  const losses: number[] = [];
  for (const i of range(ALTERNATIONS)) {
    if (i * stepsEach >= PRETRAINING_STEPS)
      await estimator.run(Math.ceil(stepsEach / EXTRACTOR_STEPS_PER_AGENT_STEP));
    losses.push(await extractor.run(stepsEach));
    onProgress((i + 1) / (ALTERNATIONS + 1));
  }

  screen.finish((label) => examples.isDropped(label));

  const heldOut = withinBudget(pages.filter(isHeldOut), CANDIDATES.heldOut);
  const read = (reader: Model, some: LabelledPage[]): Promise<ReadPage[]> =>
    flatMapInTurns(chunks(some, 32), (chunk) =>
      readCandidates(reader, chunk).map((readings, i) => ({ page: at(chunk, i), readings })),
    );
  const raw = await read(model, heldOut);
  spec.calibration = calibrate(raw, spec, targets);
  const calibrated = shifted(raw, spec.calibration);
  const scoreOf = (pages?: ReadPage[]): HeldOutScore | undefined =>
    pages?.length ? scoreHeldOut(pages, spec, targets) : undefined;
  const readAsServed = async (own: Model): Promise<ReadPage[]> => {
    const byBase = base && (await read(base, heldOut));
    return (await read(own, heldOut)).map(({ page, readings }, i) => ({
      page,
      readings: byBase
        ? [
            ...readings.filter(({ property }) => readsOwn?.has(property)),
            ...at(byBase, i).readings.filter(({ property }) => !readsOwn?.has(property)),
          ]
        : readings,
    }));
  };
  const [score, servingScore] = [scoreOf(calibrated), scoreOf(serving && (await readAsServed(serving)))];
  const promoted = !serving || isNoWorse(score, servingScore);

  const unlabelled = withinBudget(
    random.shuffled(sample.filter((page) => !isJudged(page))),
    CANDIDATES.unlabelled,
  );
  const decoderExamples = (promoted ? [...calibrated, ...(await read(model, unlabelled))] : []).map((page) =>
    decoderExample(page, spec, targets),
  );

  const { main, supplementary } = await estimator.decisions();
  const report: RoundReport = {
    pages: training.length,
    heldOutPages: heldOut.length,
    steps: stepsEach * ALTERNATIONS,
    seconds: Math.round((performance.now() - started) / 100) / 10,
    losses,
    filter: tallyOf(main),
    supplementary: tallyOf(supplementary),
    maxDropShare: settings.filter === 'none' ? 0 : settings.maxDropShare,
    ...estimator.supplementary.mix,
    score,
    servingScore,
    promoted,
  };
  return {
    model,
    report,
    decoderExamples,
    samples: [...samplesOf('main', main), ...samplesOf('supplementary', supplementary)],
  };
}

/** The gate for every model but the first. What could not be measured does not pass. */
export function isNoWorse(score: HeldOutScore | undefined, serving: HeldOutScore | undefined): boolean {
  // Qualifiers are fewer than triples, so their score is the noisier and counts half.
  const overall = ({ triples, qualifiers }: HeldOutScore): number => 2 * triples + qualifiers;
  return score !== undefined && serving !== undefined && overall(score) >= overall(serving);
}
