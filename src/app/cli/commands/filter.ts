import type { Command, Option } from 'commander';
import { AGENTS, type Agent } from '../../../../schemas/filter-samples.js';
import { readModelHistory } from '../../../train/models/history.js';
import { ratesOf, roundsOf } from '../../../monitor/filter-rates.js';
import { readSamples } from '../../../monitor/filter-samples.js';
import { UsageError } from '../../../core/ports/errors.js';
import { action } from '../action.js';
import { count, filterTable, table } from '../../format.js';
import { option, wholeNumber, withOptions } from '../options.js';
import { propertyOption } from '../scope-options.js';
import { sinceTime } from '../../since.js';
import { print } from '../terminal.js';

interface FilterOptions {
  json?: boolean;
  agent: Agent;
}

const sharedOptions = (): Option[] => [
  option('--agent <name>', "main judges labels, and supplementary the other sentences of a label's group")
    .choices(AGENTS)
    .default('main'),
  propertyOption('only these properties, such as P69'),
  option('--json', 'print a JSON array'),
];

export function addFilterCommands(program: Command): void {
  const filter = program.command('filter').description('watch the noise filter');
  withOptions(filter.command('stats'), [
    option('--since <time>', 'only the rounds from this date, moment, or while ago such as 2h'),
    option('--refused', 'also the rounds whose models the gate refused'),
    ...sharedOptions(),
  ])
    .description('how many distant labels the filter saw and dropped, by property and model epoch')
    .action(
      action<FilterOptions & { since?: string; refused?: boolean }>(async ({ options, wiring }) => {
        const since = options.since === undefined ? '' : sinceTime(options.since);
        const all = roundsOf(await readModelHistory(await wiring.existingLog()));
        const rounds = all.filter(({ at, epoch }) => at >= since && (epoch ?? options.refused));
        const rates = ratesOf(rounds, options.agent).filter(
          ({ property }) => options.property?.includes(property) ?? true,
        );
        const none = all.length
          ? `None of the ${count(all.length, 'round')} matches: try --refused, or an earlier --since`
          : 'No model has been trained yet';
        await print(options.json ? JSON.stringify(rates) : filterTable(rates) || none);
      }),
    );

  withOptions(filter.command('sample'), [
    option('--round <n>', 'as "filter stats" numbers it (default: the last)').argParser(wholeNumber(1)),
    ...sharedOptions(),
  ])
    .description('some sentences that the filter dropped and kept, with their scores')
    .action(
      action<FilterOptions & { round?: number }>(async ({ options, wiring }) => {
        const log = await wiring.existingLog();
        const rounds = roundsOf(await readModelHistory(log));
        const round = rounds.at((options.round ?? 0) - 1);
        if (!round)
          throw new UsageError(
            rounds.length ? `The last round is ${rounds.length}` : 'No model has been trained yet',
          );
        const { sentences, gone } = await readSamples(
          { log, graph: await wiring.graphReader() },
          round,
          options.agent,
          options.property,
        );
        const rows = sentences.map(({ property, dropped, score, page, title = page, text, value }) => ({
          property,
          verdict: dropped ? 'dropped' : 'kept',
          score: score.toFixed(2),
          page: title,
          sentence: value
            ? `${text.slice(0, value.start)}«${text.slice(value.start, value.end)}»${text.slice(value.end)}`
            : text,
        }));
        await print(
          options.json
            ? JSON.stringify(sentences)
            : table(rows) || `Round ${round.number} has no such sentence`,
        );
        if (gone) wiring.logger.info(`Left out ${count(gone, 'sentence')} that their pages no longer have`);
      }),
    );
}
