import type { FilterName } from '../../../schemas/model.js';
import { parseRecord, type CorpusRecord } from '../corpus-record.js';
import { at, mean } from '../../core/lists.js';
import { UsageError } from '../../core/ports/errors.js';
import type { Evaluation, Report } from '../benchmark.js';
import { accuracy, argmax, spread, type Summary } from '../metrics.js';
import { limited } from '../sampling.js';
import type { Instance } from '../trial.js';
import { nameLookup } from './name-lookup.js';
import { CLASSES, groupOf, masksOf, PubmedRecord } from './pubmed-instances.js';

type Arity = 'ternary' | 'binary';

const EPOCHS = 3;
const MAX_DROP_SHARE = 0.3;

export const PUBMED_MODELS = ['re', 'sde', 'masked'] as const;
export type PubmedModel = (typeof PUBMED_MODELS)[number];

const MODELS: Record<PubmedModel, { name: string; filter: FilterName; masked?: true }> = {
  re: { name: 'RE', filter: 'none' },
  sde: { name: 'RE with SDE', filter: 'sde' },
  masked: { name: 'RE, names masked', filter: 'none', masked: true },
};

/** Table 3 of Yuan et al., in the order of `COLUMNS`. */
const PUBLISHED = {
  'RE (published)': [88.0, 88.3, 89.1, 86.5, 85.1, 80.4],
  'RE with SDE (published)': [88.6, 89.2, 90.1, 88.7, 86.7, 81.3],
};

const COLUMNS: { name: string; arity: Arity; classes: 'two' | 'five'; single?: true }[] = [
  { name: '2: ternary single', arity: 'ternary', classes: 'two', single: true },
  { name: '2: ternary cross', arity: 'ternary', classes: 'two' },
  { name: '2: binary single', arity: 'binary', classes: 'two', single: true },
  { name: '2: binary cross', arity: 'binary', classes: 'two' },
  { name: '5: ternary cross', arity: 'ternary', classes: 'five' },
  { name: '5: binary cross', arity: 'binary', classes: 'five' },
];

interface Fold {
  name: string;
  train: PubmedRecord[];
  test: PubmedRecord[];
}

/** What one model said of one fold's test instances, in five classes and in two. */
type Answers = { test: PubmedRecord[] } & Record<'five' | 'two', number[]>;

function foldsOf(records: PubmedRecord[], dev: boolean): Fold[] {
  const numbers = [...new Set(records.map(({ fold }) => fold))].sort((a, b) => a - b);
  if (numbers.length < 2 + Number(dev))
    throw new UsageError(`The instances are in ${numbers.length} folds, which is too few to test on one`);
  const among = (...folds: number[]): PubmedRecord[] => records.filter(({ fold }) => folds.includes(fold));
  if (dev) return [{ name: 'dev', train: among(...numbers.slice(2)), test: among(at(numbers, 1)) }];
  return numbers.map((fold) => ({
    name: `fold ${fold}`,
    train: among(...numbers.filter((other) => other !== fold)),
    test: among(fold),
  }));
}

function lookUp({ train, test }: Fold): Answers {
  const namesOf = ({ entities }: PubmedRecord): string[] => entities.map(({ text }) => text);
  const answers = (classOf: (label: number) => number): number[] => {
    const lookup = nameLookup(
      train.map((record) => ({ names: namesOf(record), label: classOf(record.label) })),
      CLASSES.length,
    );
    return test.map((record) => lookup(namesOf(record)));
  };
  return { test, five: answers(Number), two: answers(Math.sign) };
}

/** The mean over seeds of each fold's accuracy, and its spread over the folds. */
function scoreOf(folds: Answers[][], { classes, single }: (typeof COLUMNS)[number]): Summary | undefined {
  const accuracyOf = (answers: Answers): number => {
    const scored = answers.test.flatMap(({ sentences, label }, i) =>
      single && sentences.length > 1 ? [] : [{ label, i }],
    );
    const wanted = scored.map(({ label }) => (classes === 'two' ? Math.sign(label) : label));
    return scored.length
      ? accuracy(
          scored.map(({ i }) => at(answers[classes], i)),
          wanted,
        )
      : NaN;
  };
  return spread(
    folds.map((seeds) => mean(seeds.map(accuracyOf))),
    100,
  );
}

/** Table 3: drug, gene and mutation interactions in PubMed (Peng et al. 2017), by cross-validation. */
export async function evaluatePubmed(
  files: Record<Arity, CorpusRecord[]>,
  evaluation: Evaluation,
  wanted: readonly PubmedModel[] = PUBMED_MODELS,
): Promise<Report> {
  const models = PUBMED_MODELS.filter((model) => wanted.includes(model)).map((model) => MODELS[model]);
  const { run, profile, seeds, epochs = EPOCHS, limit, dev } = evaluation;
  const evaluateArity = async (arity: Arity): Promise<Answers[][][]> => {
    const records = limited(
      files[arity].map((located) => parseRecord(PubmedRecord, located, 'a PubMed instance')),
      limit,
    );
    const folds = foldsOf(records, dev);
    const trained = models.map(({ name, filter, masked }) => {
      const masks = masked && masksOf(records);
      const instances = new Map(
        records.map((record): [PubmedRecord, Instance] => [
          record,
          { label: record.label, choices: [groupOf(record, masks)] },
        ]),
      );
      const among = (some: PubmedRecord[]): Instance[] =>
        some.flatMap((record) => instances.get(record) ?? []);
      const answer = async ({ train, test, ...fold }: Fold, seed: number): Promise<Answers> => {
        const settings = {
          profile,
          architecture: 're' as const,
          filter,
          maxDropShare: MAX_DROP_SHARE,
          epochs,
          seed,
        };
        const trial = { classes: CLASSES.length, train: among(train), test: among(test), settings };
        const { probabilities } = await run(`${arity}, ${name}, ${fold.name}, seed ${seed}`, trial);
        return {
          test,
          five: probabilities.map(argmax),
          two: probabilities.map(([none = 0]) => Number(none < 0.5)),
        };
      };
      return Promise.all(folds.map((fold) => Promise.all(seeds.map((seed) => answer(fold, seed)))));
    });
    return [folds.map((fold) => [lookUp(fold)]), ...(await Promise.all(trained))];
  };

  const [ternary, binary] = await Promise.all([evaluateArity('ternary'), evaluateArity('binary')]);
  const row = (
    model: string,
    cell: (column: (typeof COLUMNS)[number], i: number) => Summary | undefined,
  ): Report['rows'][number] => ({
    model,
    ...Object.fromEntries(COLUMNS.map((column, i) => [column.name, cell(column, i)])),
  });
  const measured = ['Lookup of the names alone', ...models.map(({ name }) => name)].map((name, model) =>
    row(name, (column) => scoreOf(at({ ternary, binary }[column.arity], model), column)),
  );
  const published = Object.entries(PUBLISHED).map(([name, figures]) =>
    row(name, (_, i) => ({ mean: at(figures, i) })),
  );
  return {
    caption:
      `Accuracy in percent with 2 or 5 classes, after ${epochs} epochs, with its spread over the folds. The models learn five ` +
      'classes from all instances: two classes are folded from those, and "single" scores the instances of one sentence.',
    rows: [...measured, ...published],
  };
}
