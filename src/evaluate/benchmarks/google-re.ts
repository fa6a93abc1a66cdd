import { crc32 } from 'node:zlib';
import { parseRecord, type CorpusRecord } from '../corpus-record.js';
import { at } from '../../core/lists.js';
import type { Evaluation, Report } from '../benchmark.js';
import { auc, spread } from '../metrics.js';
import { limited } from '../sampling.js';
import type { Instance } from '../trial.js';
import { featuresOf, wordedViews } from '../worded.js';
import { COMPARED, settingsFor } from './compared-filters.js';
import { filterScores, type VerifiedLabel } from './filter-scores.js';
import { GoogleReRecord, snippetsOf, type Read } from './google-re-instances.js';

const EPOCHS = 4;
const NEGATIVES_A_SNIPPET = 3;
const SDE_CAP = 0.3;

const hasYesMajority = ({ judgments }: GoogleReRecord): boolean =>
  2 * judgments.filter(({ judgment }) => judgment === 'yes').length > judgments.length;

/** The filters on real noise: facts that a machine proposed, and that Google's raters then judged. No model sees a vote. */
export async function evaluateGoogleRe(
  located: CorpusRecord[],
  evaluation: Evaluation,
  read: Read,
): Promise<Report> {
  const { run, profile, seeds, epochs = EPOCHS, limit, dev } = evaluation;
  const records = limited(
    located.map((record) => parseRecord(GoogleReRecord, record, 'a Google-RE fact')),
    limit,
  );
  const relations = [...new Set(records.map(({ pred }) => pred))].sort();
  const train: Instance[] = [];
  const labels: VerifiedLabel[] = [];
  (await snippetsOf(records, read)).forEach(({ page, meant, others, reading }, i) => {
    const [record, features] = [at(records, i), featuresOf(page)];
    const label = relations.indexOf(record.pred);
    const index = meant.length
      ? train.push({
          label,
          reading,
          choices: meant.map((pair) => wordedViews(features, pair)),
        }) - 1
      : undefined;
    for (const other of limited(others, NEGATIVES_A_SNIPPET))
      train.push({ label: relations.length, choices: [wordedViews(features, other)], trusted: true });
    if ((crc32(record.sub) % 3 === 0) === dev) labels.push({ index, label, isRight: hasYesMajority(record) });
  });

  const wrongShare = labels.filter(({ isRight }) => !isRight).length / labels.length;
  const rows = [...COMPARED.filter((filter) => filter !== 'none'), 'reading' as const].map(async (filter) => {
    const runs = await Promise.all(
      seeds.map(async (seed) => {
        const settings = settingsFor(filter, { wrongShare, cap: SDE_CAP }, { profile, epochs, seed });
        return {
          labels,
          outcome: await run(`filter ${filter}, seed ${seed}`, {
            classes: relations.length + 1,
            train,
            test: [],
            settings,
          }),
        };
      }),
    );
    const byRelation = relations.map((relation, label) => {
      const own = labels.filter((checked) => checked.label === label);
      const scores = runs.map(({ outcome }) =>
        auc(
          own.map(({ index = -1 }) => outcome.keep[index] ?? 0),
          own.map(({ isRight }) => isRight),
        ),
      );
      return [`AUC, ${relation.split('/').at(-1)}`, spread(scores)] as const;
    });
    return { filter, ...filterScores(runs), ...Object.fromEntries(byRelation) };
  });
  const unfound = labels.filter(({ index }) => index === undefined).length;
  return {
    caption:
      `The filters judge all ${records.length} facts for ${epochs} epochs, and are scored on ${labels.length}, of which ` +
      `${Math.round(100 * wrongShare)}% lack a yes majority. Random and small-loss dropping are told that share. ${unfound} facts ` +
      'whose value the reader did not find count as dropped by every filter.',
    rows: await Promise.all(rows),
  };
}
