import { join } from 'node:path';
import type { Command, Option } from 'commander';
import { isFolder, jsonLinesIn, readJson, readJsonLines } from '../../../../connectors/files/records.js';
import { PROFILE_NAMES } from '../../../../schemas/model.js';
import { TrialOutcome } from '../../../../schemas/trial.js';
import type { CorpusRecord } from '../../../evaluate/corpus-record.js';
import type { Evaluation, Report } from '../../../evaluate/benchmark.js';
import { evaluateCora, LABELLED_COUNTS } from '../../../evaluate/benchmarks/cora.js';
import { fewRelInstances } from '../../../evaluate/benchmarks/fewrel.js';
import { evaluateFlippedLabels } from '../../../evaluate/benchmarks/flipped-labels.js';
import { evaluateGoogleRe } from '../../../evaluate/benchmarks/google-re.js';
import { evaluateLabelledGroups } from '../../../evaluate/benchmarks/labelled-groups.js';
import { evaluatePubmed, PUBMED_MODELS, type PubmedModel } from '../../../evaluate/benchmarks/pubmed.js';
import { PROFILES } from '../../../core/model/profiles.js';
import { action } from '../action.js';
import { bareReader, benchmarkModel, labelledPages, modelWithLayers } from '../benchmark-model.js';
import { numberWhere, option, wholeNumber, withOptions } from '../options.js';
import { limitOption, printReport, reportOptions, seedsOf, type ReportOptions } from '../reports.js';
import { resumableTrials } from '../trials.js';
import type { Wiring } from '../../wiring.js';
import { addExtractionBenchmarks } from './eval-extraction.js';
import { addLearningBenchmark } from './eval-learning.js';

interface EvalOptions extends ReportOptions, Pick<Evaluation, 'profile' | 'epochs' | 'limit'> {
  jobs: number;
  flipped?: number[];
  models?: PubmedModel[];
}

type Benchmark = (
  path: string,
  evaluation: Evaluation,
  context: { wiring: Wiring; options: EvalOptions },
) => Promise<Report>;

const recordsIn = async (path: string, stem?: string): Promise<CorpusRecord[]> =>
  (await Promise.all(jsonLinesIn(path, stem).map(readJsonLines))).flat();

/** A benchmark that trains the extractor. */
function addBenchmark(
  command: Command,
  defaults: Pick<EvalOptions, 'profile' | 'seeds'>,
  benchmark: Benchmark,
  more: Option[] = [],
): void {
  withOptions(command, [
    ...more,
    option('--profile <name>', "the model's sizes and settings")
      .choices(PROFILE_NAMES)
      .default(defaults.profile),
    option('--epochs <n>', "passes over the training data (default: the benchmark's own)").argParser(
      wholeNumber(1),
    ),
    limitOption(),
    option('--jobs <n>', 'models to train at once, a core each').argParser(wholeNumber(1)).default(1),
    ...reportOptions(defaults.seeds),
  ]).action(
    action<EvalOptions>(async ({ args: [path = ''], options, wiring }) => {
      const { profile, epochs, limit, jobs, dev = false } = options;
      const from = PROFILES[profile].sizes.words ? undefined : modelWithLayers(wiring);
      const tensors = wiring.tensors();
      const run = resumableTrials(
        tensors.runTrial.bind(tensors),
        TrialOutcome,
        join(wiring.data, 'eval'),
        { jobs, from },
        wiring.logger,
      );
      const evaluation = { run, profile, seeds: seedsOf(options), epochs, limit, dev };
      await printReport(command, await benchmark(path, evaluation, { wiring, options }));
    }),
  );
}

function addCora(command: Command): void {
  withOptions(command, [
    option(
      '--labelled <n...>',
      `how many citations have labels (default: ${LABELLED_COUNTS.join(' ')})`,
    ).argParser((text, earlier: number[] = []) => [...earlier, wholeNumber(1)(text)]),
    ...reportOptions(5),
  ]).action(
    action<ReportOptions & { labelled?: number[] }>(async ({ args: [path = ''], options, terminal }) => {
      const report = evaluateCora(await recordsIn(path, isFolder(path) ? 'cora' : ''), {
        seeds: seedsOf(options),
        dev: options.dev === true,
        counts: options.labelled,
        onRun: (name) => terminal.logger.info(`${name}: done`),
      });
      await printReport(command, report);
    }),
  );
}

export function addEvalCommands(program: Command): void {
  const parent = program
    .command('eval')
    .description(
      'measure a model on your own gold, or the extractor, the noise filter or SampleRank on a benchmark',
    );
  const command = (name: string, argument: [string, string], description: string): Command =>
    parent
      .command(name)
      .argument(...argument)
      .description(description);

  addExtractionBenchmarks(parent);
  addLearningBenchmark(parent);
  addBenchmark(
    command(
      'pubmed',
      ['<folder>', 'holds ternary.jsonl and binary.jsonl'],
      "the paper's Table 3: drug, gene and mutation interactions",
    ),
    { profile: 'paper', seeds: 1 },
    async (path, evaluation, { options }) =>
      evaluatePubmed(
        { ternary: await recordsIn(path, 'ternary'), binary: await recordsIn(path, 'binary') },
        evaluation,
        options.models,
      ),
    [option('--models <name...>', 'train only these (default: all)').choices(PUBMED_MODELS)],
  );
  addBenchmark(
    command(
      'groups',
      ['<file>', 'revisions or an XML dump, to label against --wikidata'],
      "the paper's Table 4, on your own pages",
    ),
    { profile: 'small', seeds: 3 },
    async (path, evaluation, { wiring }) =>
      evaluateLabelledGroups(await labelledPages(path, wiring), evaluation),
  );
  const share = numberWhere('above 0 and below 1', (number) => number > 0 && number < 1);
  addBenchmark(
    command(
      'flips',
      ['<file>', "sentences in FewRel's format"],
      'the noise filters, on labels that are flipped on purpose',
    ),
    { profile: 'small', seeds: 3 },
    async (path, evaluation, { options }) =>
      evaluateFlippedLabels(fewRelInstances(await readJson(path)), evaluation, options.flipped),
    [
      option('--flipped <share...>', 'the shares to flip (default: 0.1 0.2 0.4)').argParser(
        (text, earlier: number[] = []) => [...earlier, share(text)],
      ),
    ],
  );
  addBenchmark(
    command(
      'google-re',
      ['<path>', "a file or a folder of Google's relation extraction corpus"],
      "the noise filters, against raters' votes",
    ),
    { profile: 'small', seeds: 3 },
    async (path, evaluation, { wiring }) =>
      evaluateGoogleRe(await recordsIn(path), evaluation, bareReader(wiring, benchmarkModel(wiring))),
  );
  addCora(
    command(
      'cora',
      ['<path>', 'labelled citations as JSON lines, or the folder that holds cora.jsonl'],
      "the second paper's Table 1: SampleRank with constraints, on citations",
    ),
  );
}
