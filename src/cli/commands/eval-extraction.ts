import type { Command } from 'commander';
import { assertReadable } from '../../../connectors/files/bytes.js';
import type { InputSettings } from '../../../connectors/files/input-settings.js';
import { readJson, readJsonLines } from '../../../connectors/files/records.js';
import type { Report } from '../../evaluation/benchmark.js';
import { evaluateDocRed } from '../../evaluation/benchmarks/docred.js';
import { evaluateHyperRed } from '../../evaluation/benchmarks/hyperred.js';
import type { ExtractionEvaluation } from '../../evaluation/extraction.js';
import { Funnel } from '../../evaluation/funnel.js';
import { Gold } from '../../evaluation/gold.js';
import { GoldScores } from '../../evaluation/gold-scores.js';
import type { RoundSettings } from '../../model/training/settings.js';
import { newestPages } from '../../pipeline/extract.js';
import { decodePage, factsOf } from '../../pipeline/find-facts.js';
import { analysePage } from '../../pipeline/page-steps.js';
import { action } from '../action.js';
import { openExtraction } from '../extraction.js';
import { inputOptions } from '../input-options.js';
import { decoderOptions, option, stepsOption, withOptions, wordsOption } from '../options.js';
import { readPageFile } from '../page-file.js';
import {
  describeReport,
  jsonOption,
  limitOption,
  printReport,
  reportOptions,
  seedsOf,
  type ReportOptions,
} from '../reports.js';
import { TRAINING_DEFAULTS } from '../settings.js';
import { print } from '../terminal.js';

type BenchmarkOptions = ReportOptions & Pick<RoundSettings, 'steps' | 'words'> & { limit?: number };

function addBenchmark(
  command: Command,
  benchmark: (paths: string[], evaluation: ExtractionEvaluation) => Promise<Report>,
): void {
  withOptions(command, [stepsOption(), wordsOption(), limitOption(), ...reportOptions(1)]).action(
    action<BenchmarkOptions>(async ({ args, options, wiring }) => {
      const { steps, words, limit, dev = false } = options;
      // An annotator's labels need no filter.
      const settings = { ...TRAINING_DEFAULTS, steps, words, filter: 'none' } as const;
      const onStep = (step: string): void => wiring.logger.info(step);
      await printReport(
        command,
        await benchmark(args, {
          tensors: wiring.tensors(),
          settings,
          seeds: seedsOf(options),
          dev,
          limit,
          onStep,
        }),
      );
    }),
  );
}

function addGold(command: Command): void {
  withOptions(command, [
    ...inputOptions(),
    ...decoderOptions(),
    option('--complete', 'the gold has every fact of the input, so any other is wrong'),
    jsonOption(),
  ]).action(
    action<InputSettings & { complete?: boolean; json?: boolean }>(
      async ({ args: [goldFile = '', input = ''], options, wiring }) => {
        assertReadable(input);
        const { logger } = wiring;
        const gold = new Gold(await readJsonLines(goldFile));
        const [scores, funnel] = [new GoldScores(gold, options.complete === true), new Funnel(gold)];
        const { model, ports } = await openExtraction(wiring);
        for await (const parsed of newestPages(
          readPageFile(input, options, { logger, kb: async () => ports.kb }),
        )) {
          const page = await analysePage(parsed, ports.kb);
          const views = await decodePage(page, model, ports);
          for (const view of views) funnel.add(view, page.linked);
          for (const fact of factsOf(views)) scores.add(fact);
        }
        const reports = { accuracy: scores.accuracy, reliability: scores.reliability, funnel: funnel.report };
        await print(
          options.json ? JSON.stringify(reports) : Object.values(reports).map(describeReport).join('\n\n'),
        );
      },
    ),
  );
}

/** The benchmarks of whole extraction, from text to facts. */
export function addExtractionBenchmarks(parent: Command): void {
  addGold(
    parent
      .command('facts')
      .argument('<gold>', 'the right facts, as JSON lines in the format of export')
      .argument('<input>', 'the pages that state them, in a file of any kind')
      .description("a model's accuracy, calibration and losses by stage, on your own gold"),
  );
  addBenchmark(
    parent
      .command('hyperred')
      .argument('<file>', "HyperRED's sentences, as JSON lines")
      .description('qualified facts in single sentences'),
    async ([path = ''], evaluation) => evaluateHyperRed(await readJsonLines(path), evaluation),
  );
  addBenchmark(
    parent
      .command('docred')
      .argument('<train>', "DocRED's annotated training documents")
      .argument('<test>', "Re-DocRED's documents to score")
      .description('facts within and across the sentences of documents'),
    async ([train = '', test = ''], evaluation) =>
      evaluateDocRed({ train: await readJson(train), test: await readJson(test) }, evaluation),
  );
}
