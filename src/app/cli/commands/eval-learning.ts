import { join } from 'node:path';
import type { Command } from 'commander';
import { LearningOutcome } from '../../../../schemas/trial.js';
import {
  evaluateLearning,
  LEARNING_PARTS,
  type LearningPart,
} from '../../../evaluate/learning/comparisons.js';
import { TRAINING_DEFAULTS } from '../../settings.js';
import { action } from '../action.js';
import { labelledPages, modelWithLayers } from '../benchmark-model.js';
import { option, stepsOption, wholeNumber, withOptions } from '../options.js';
import { devOption, jsonOption, printReport } from '../reports.js';
import { resumableTrials } from '../trials.js';

interface LearningOptions {
  parts?: LearningPart[];
  pages: number;
  steps: number;
  seed: number;
  jobs: number;
  dev?: boolean;
}

export function addLearningBenchmark(parent: Command): void {
  const command = parent
    .command('learning')
    .argument('<file>', 'revisions or an XML dump, to label against --wikidata')
    .description("what the noise filter's two agents and SampleRank add, on your own pages");
  withOptions(command, [
    option('--parts <name...>', 'measure only these (default: all)').choices(LEARNING_PARTS),
    option('--pages <n>', 'how many labelled pages to use').argParser(wholeNumber(10)).default(250),
    stepsOption(),
    option('--seed <n>', 'seeds the swaps and the rounds').argParser(wholeNumber(0)).default(0),
    option('--jobs <n>', 'sets of labels to train on at once, a core each')
      .argParser(wholeNumber(1))
      .default(1),
    devOption(),
    jsonOption(),
  ]).action(
    action<LearningOptions>(async ({ args: [path = ''], options, wiring }) => {
      const { parts = LEARNING_PARTS, steps, seed, jobs, dev = false } = options;
      const [from, tensors] = [modelWithLayers(wiring), wiring.tensors()];
      const folder = join(wiring.data, 'eval');
      const report = await evaluateLearning(await labelledPages(path, wiring, options.pages), {
        run: resumableTrials(
          tensors.runRounds.bind(tensors),
          LearningOutcome,
          folder,
          { jobs, from },
          wiring.logger,
        ),
        spec: from.spec,
        settings: { ...TRAINING_DEFAULTS, roundBudget: undefined, steps, seed },
        parts,
        dev,
      });
      await printReport(command, report);
    }),
  );
}
