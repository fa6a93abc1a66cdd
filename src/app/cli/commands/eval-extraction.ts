import type { Command } from 'commander';
import { assertReadable } from '../../../../connectors/files/bytes.js';
import type { InputSettings } from '../../../../connectors/files/input-settings.js';
import { readJson, readJsonLines } from '../../../../connectors/files/records.js';
import type { Report } from '../../../evaluate/benchmark.js';
import { evaluateDocRed } from '../../../evaluate/benchmarks/docred.js';
import { evaluateHyperRed } from '../../../evaluate/benchmarks/hyperred.js';
import type { ExtractionEvaluation } from '../../../evaluate/extraction.js';
import { Funnel } from '../../../evaluate/funnel.js';
import { Gold } from '../../../evaluate/gold.js';
import { GoldScores } from '../../../evaluate/gold-scores.js';
import { withDecoder } from '../../../train/models/registry.js';
import { newestPages } from '../../../graph/newest-pages.js';
import { findFacts } from '../../../decode/find-facts.js';
import { readPage } from '../../../graph/page-steps.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../../core/ports/knowledge-base.js';
import { action } from '../action.js';
import { bareReader, benchmarkModel } from '../benchmark-model.js';
import { openExtraction } from '../../extraction.js';
import { inputOptions } from '../input-options.js';
import { decoderOptions, option, withOptions } from '../options.js';
import { readPageFile } from '../page-file.js';
import { describeReport, devOption, jsonOption, limitOption, printReport } from '../reports.js';
import { print } from '../terminal.js';

function addBenchmark(
  command: Command,
  benchmark: (paths: string[], evaluation: ExtractionEvaluation) => Promise<Report>,
): void {
  withOptions(command, [...decoderOptions(), limitOption(), devOption(), jsonOption()]).action(
    action<{ limit?: number; dev?: boolean }>(async ({ args, options: { limit, dev = false }, wiring }) => {
      const model = withDecoder(benchmarkModel(wiring), await wiring.model.decoder());
      const report = await benchmark(args, {
        read: bareReader(wiring, model),
        decode: (document) => findFacts(document, model.spec, EMPTY_KNOWLEDGE_BASE),
        dev,
        limit,
      });
      await printReport(command, report);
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
        const extraction = await openExtraction(wiring);
        const { model, kb, properties } = extraction;
        const [scores, funnel] = [
          new GoldScores(gold, options.complete === true),
          new Funnel(gold, model.spec),
        ];
        for await (const page of newestPages(readPageFile(input, options, { logger, kb: async () => kb }))) {
          const { document } = await readPage(page, model, extraction);
          const facts = await findFacts(document, model.spec, kb, properties);
          funnel.add(document, facts);
          for (const fact of facts) scores.add(fact);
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
      .description("a model's qualified facts, on the last tenth of the sentences"),
    async ([path = ''], evaluation) => evaluateHyperRed(await readJsonLines(path), evaluation),
  );
  addBenchmark(
    parent
      .command('docred')
      .argument('<train>', "DocRED's annotated training documents, which say what properties to score")
      .argument('<test>', "Re-DocRED's documents, of which the last two fifths are scored")
      .description("a model's facts within and across the sentences of documents"),
    async ([train = '', test = ''], evaluation) =>
      evaluateDocRed({ train: await readJson(train), test: await readJson(test) }, evaluation),
  );
}
