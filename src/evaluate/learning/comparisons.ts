import type { LabelledPage } from '../../../schemas/groups.js';
import type { ModelSpec } from '../../../schemas/model.js';
import type { LearningOutcome, PageCounts } from '../../../schemas/trial.js';
import { at, sum } from '../../core/lists.js';
import { UsageError } from '../../core/ports/errors.js';
import { Random } from '../../core/random.js';
import { f1Of } from '../../train/held-out.js';
import type { RoundSettings } from '../../train/settings.js';
import { nextSpec } from '../../train/signatures.js';
import type { Report } from '../benchmark.js';
import { pairedInterval } from '../metrics.js';
import { split } from '../sampling.js';
import type { LearningTrial } from './rounds.js';
import { withSwaps } from './swaps.js';

export const LEARNING_PARTS = ['noisy', 'clean', 'gauge', 'served'] as const;
export type LearningPart = (typeof LEARNING_PARTS)[number];

/** The shares of item values that are swapped: to compare the filters, and only to read the drop rate. */
const [NOISY, GAUGED] = [0.3, [0.1, 0.2, 0.4]];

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

function compared(measure: string, of: keyof PageCounts, { counts }: LearningOutcome, names: string[]): Row {
  const [a = [], b = []] = names.map((name) => counts[name]?.map((page) => page[of]));
  const interval = pairedInterval(a, b, f1Of).map((end) => (100 * end).toFixed(1));
  return {
    measure: `${measure}, F1 of ${of}`,
    figure: percent(f1Of(a)),
    against: percent(f1Of(b)),
    difference: percent(f1Of(a) - f1Of(b)),
    '95% interval': interval.join(' to '),
  };
}

/** What each of a round's methods adds to the facts that are served. A part's rounds differ in one setting. */
export async function evaluateLearning(
  pages: LabelledPage[],
  evaluation: LearningEvaluation,
): Promise<Report> {
  const { run, settings, parts, dev } = evaluation;
  const { train, test } = split(pages, ({ title, sentences }) => title ?? at(sentences, 0).text, dev);
  const { spec: scored, taught } = nextSpec(train, evaluation.spec, { properties: [], qualifiers: [] });
  if (!taught.length || !test.length)
    throw new UsageError(`Only ${pages.length} of these pages have labels: give more, or check --wikidata`);
  const trial = { test, scored, settings };

  async function afresh(share: number, rounds: Rounds): Promise<Row[]> {
    const random = new Random(settings.seed);
    const sample = train.map((page) => withSwaps(page, share, random));
    const swaps = sample.flatMap(({ labels }, page) =>
      labels.map((one, i) => Number(one !== at(train, page).labels[i])),
    );
    const [rivals, name] = [Object.keys(rounds), `${100 * share}% swapped`];
    const outcome = await run(name, {
      ...trial,
      test: rivals.length ? test : [],
      sample,
      afresh: true,
      rounds: { sde: { filter: 'sde' }, ...rounds },
    });
    const [dropped, planted] = [outcome.dropShares.sde ?? 0, sum(swaps) / swaps.length];
    return [
      ...rivals.map((rival) =>
        compared(`${name}: sde against ${rival}`, 'triples', outcome, [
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
      compared('Supplementary agent against the nearest sentences', 'qualifiers', outcome, [
        'agent, samplerank',
        'nearest, samplerank',
      ]),
      compared('SampleRank against greedy', 'triples', outcome, ['agent, samplerank', 'agent, greedy']),
      compared('The same with a tenth of its labels', 'triples', outcome, [
        'agent, few labels',
        'agent, greedy',
      ]),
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
  };
  return {
    caption:
      `Rounds of ${settings.steps} steps on ${train.length} pages, scored in percent against the distant labels of ${test.length} others. ` +
      'Those with swaps start from new heads, and the others from the model. Intervals are by a paired bootstrap over pages.',
    rows: (await Promise.all(parts.map((part) => measures[part]()))).flat(),
  };
}
