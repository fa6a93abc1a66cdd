import type { Label, LabelledPage } from '../../../schemas/groups.js';
import type { ModelSpec } from '../../../schemas/model.js';
import type { Counts, LearningOutcome, PageCounts } from '../../../schemas/trial.js';
import { at, sum } from '../../core/lists.js';
import { UsageError } from '../../core/ports/errors.js';
import { Random } from '../../core/random.js';
import { labelScope } from '../../core/scope.js';
import { f1Of } from '../../train/f1.js';
import { isHeldOut } from '../../train/sample.js';
import type { RoundSettings } from '../../train/settings.js';
import { nextSpec } from '../../train/signatures.js';
import type { Report } from '../benchmark.js';
import { pairedInterval } from '../metrics.js';
import { split } from '../sampling.js';
import type { LearningTrial } from './rounds.js';
import { withSwaps } from './swaps.js';

export const LEARNING_PARTS = ['noisy', 'clean', 'gauge', 'served', 'reviews'] as const;
export type LearningPart = (typeof LEARNING_PARTS)[number];

/** The shares of item values that are swapped: to compare the filters, and only to read the drop rate. */
const [NOISY, GAUGED] = [0.3, [0.1, 0.2, 0.4]];
const VERDICTS = 100;
const BEFORE = 'before, samplerank';

export interface LearningEvaluation {
  run: (name: string, trial: LearningTrial) => Promise<LearningOutcome>;
  spec: ModelSpec;
  settings: RoundSettings;
  parts: readonly LearningPart[];
  dev: boolean;
}

type Row = Report['rows'][number];
type Rounds = LearningTrial['rounds'];

const percent = (share: number): { mean: number } => ({ mean: 100 * share });

/** What is measured of each page's counts, as a share. */
interface Gauge {
  name: string;
  of: keyof PageCounts;
  score: (pages: readonly Counts[]) => number;
}

const TRIPLES: Gauge = { name: 'F1 of triples', of: 'triples', score: f1Of };
const QUALIFIERS: Gauge = { name: 'F1 of qualifiers', of: 'qualifiers', score: f1Of };
const ERRORS: Gauge = {
  name: 'wrong and missed facts for each label',
  of: 'triples',
  score: (pages) =>
    sum(pages.map(({ found, right, wanted, recalled }) => found - right + wanted - recalled)) /
    (sum(pages.map(({ wanted }) => wanted)) || 1),
};

function compared(
  measure: string,
  { name, of, score }: Gauge,
  { counts }: LearningOutcome,
  models: string[],
): Row {
  const [a = [], b = []] = models.map((model) => counts[model]?.map((page) => page[of]));
  const interval = pairedInterval(a, b, score).map((end) => (100 * end).toFixed(1));
  return {
    measure: `${measure}, ${name}`,
    figure: percent(score(a)),
    against: percent(score(b)),
    difference: percent(score(a) - score(b)),
    '95% interval': interval.join(' to '),
  };
}

/** New heads would also learn of things named in passing, which are not scored, and whose labels are often wrong unswapped. */
function withTaughtLabels(page: LabelledPage, { properties }: ModelSpec): LabelledPage {
  const isTaught = ({ subject, property }: Label): boolean =>
    properties.some(({ id, taught }) => id === property && taught.includes(labelScope(page, subject)));
  return { ...page, labels: page.labels.filter(isTaught) };
}

/** What each of a round's methods adds to the facts that are served. A part's rounds differ in one setting. */
export async function evaluateLearning(
  pages: LabelledPage[],
  evaluation: LearningEvaluation,
): Promise<Report> {
  const { run, settings, parts, dev } = evaluation;
  const { train: labelled, test } = split(
    pages,
    ({ title, sentences }) => title ?? at(sentences, 0).text,
    dev,
  );
  const { spec: scored, taught } = nextSpec(labelled, evaluation.spec, { properties: [], qualifiers: [] });
  if (!taught.length || !test.length)
    throw new UsageError(`Only ${pages.length} of these pages have labels: give more, or check --wikidata`);
  const train = labelled.map((page) => withTaughtLabels(page, scored));
  const trial = { test, scored, settings };

  async function afresh(share: number, rounds: Rounds): Promise<Row[]> {
    const random = new Random(settings.seed);
    const sample = train.map((page) => withSwaps(page, share, random));
    const swaps = sample.flatMap((page, n) =>
      isHeldOut(page) ? [] : page.labels.map((one, i) => Number(one !== at(train, n).labels[i])),
    );
    const [rivals, name] = [Object.keys(rounds), `${100 * share}% swapped`];
    const outcome = await run(name, {
      ...trial,
      test: rivals.length ? test : [],
      sample: rivals.length ? sample : sample.filter((page) => !isHeldOut(page)),
      afresh: true,
      rounds: { sde: { filter: 'sde' }, ...rounds },
    });
    const [dropped, planted] = [outcome.dropShares.sde ?? 0, sum(swaps) / swaps.length];
    return [
      ...rivals.map((rival) =>
        compared(`${name}: sde against ${rival}`, TRIPLES, outcome, [
          `sde, samplerank`,
          `${rival}, samplerank`,
        ]),
      ),
      {
        measure: `${name}: labels dropped against those made wrong`,
        figure: percent(dropped),
        against: percent(planted),
        difference: percent(dropped - planted),
      },
    ];
  }

  async function served(): Promise<Row[]> {
    const rounds: Rounds = { agent: {}, nearest: { supplementary: 'nearest' } };
    const outcome = await run('from the model', { ...trial, sample: train, afresh: false, rounds });
    return [
      compared('After a round against before it', TRIPLES, outcome, ['agent, samplerank', BEFORE]),
      // A round that the gate refuses learns no decoder, which must not count for or against its sentences.
      compared('Supplementary agent against the nearest sentences', QUALIFIERS, outcome, [
        'agent, greedy',
        'nearest, greedy',
      ]),
      compared('SampleRank against greedy', TRIPLES, outcome, ['agent, samplerank', 'agent, greedy']),
      compared('The same with a tenth of its labels', TRIPLES, outcome, [
        'agent, few labels',
        'agent, greedy',
      ]),
    ];
  }

  async function reviews(): Promise<Row[]> {
    const review = { sample: train, afresh: false, rounds: { after: {} }, verdicts: VERDICTS };
    const [name, models] = [`${VERDICTS} verdicts on the worst property`, ['after, samplerank', BEFORE]];
    return [
      compared(`After ${name} against before`, ERRORS, await run(name, { ...trial, ...review }), models),
    ];
  }

  const none = { filter: 'none' } as const;
  const measures: Record<LearningPart, () => Promise<Row[]>> = {
    noisy: () =>
      afresh(NOISY, {
        none,
        'small-loss': { filter: 'small-loss', maxDropShare: NOISY },
        reading: { filter: 'reading' },
      }),
    clean: () => afresh(0, { none }),
    gauge: async () => (await Promise.all(GAUGED.map((share) => afresh(share, {})))).flat(),
    served,
    reviews,
  };
  return {
    caption:
      `Rounds of ${settings.steps} steps on ${train.length} pages, scored in percent against the distant labels of ${test.length} others. ` +
      'Those with swaps start from new heads, and the others from the model. Intervals are by a paired bootstrap over pages.',
    rows: (await Promise.all(parts.map((part) => measures[part]()))).flat(),
  };
}
