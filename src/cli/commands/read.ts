import { InvalidArgumentError, type Command } from 'commander';
import { readLag } from '../../following/lag.js';
import { readModelHistory, readStatus } from '../../pipeline/status.js';
import { action } from '../action.js';
import { describeLag, describeStatus, filterTable, table } from '../format.js';
import { option, withOptions } from '../options.js';
import { print, printable } from '../terminal.js';

type Parameters = Record<string, unknown>;

function addParameter(text: string, earlier: Parameters = {}): Parameters {
  const [, name = '', json = ''] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  try {
    return { ...earlier, [name]: JSON.parse(json) as unknown };
  } catch {
    throw new InvalidArgumentError(
      `It must be NAME=JSON, where text needs double quotes: --param 'name="Ada"'.`,
    );
  }
}

export function addReadCommands(program: Command): void {
  withOptions(program.command('export'), [
    option('--format <format>', 'one fact a line').choices(['jsonl']).default('jsonl'),
  ])
    .description('print the active facts')
    .action(
      action(async ({ wiring }) => {
        for await (const fact of (await wiring.graphReader()).activeFacts())
          await print(JSON.stringify(fact));
      }),
    );

  withOptions(program.command('query'), [
    option('--format <format>', 'json is an array of row objects').choices(['json', 'table']).default('json'),
    option('--param <name=json>', 'a value for $name; may be repeated').argParser(addParameter),
  ])
    .description('run read-only Cypher on the graph')
    .argument('<cypher>')
    .addHelpText(
      'after',
      `\nExample:\n  factstream query --param 'p="P69"' 'MATCH (f:Fact {property: $p}) RETURN count(f) AS facts'`,
    )
    .action(
      action<{ format: string; param?: Parameters }>(async ({ args: [cypher = ''], options, wiring }) => {
        const rows = await (await wiring.graphReader()).query(cypher, options.param);
        await print(options.format === 'json' ? JSON.stringify(rows) : table(rows));
      }),
    );

  withOptions(program.command('status'), [option('--json', 'print one JSON object')])
    .description('count revisions, pages, facts, dead letters and filtered labels')
    .action(
      action<{ json?: boolean }>(async ({ options, wiring }) => {
        const status = await readStatus(await wiring.existingLog(), await wiring.graphReader());
        const stores = wiring.hasFollowStores ? wiring.followStores() : undefined;
        const wikis = stores?.wikis().map((source) => ({ source, ...readLag(stores.of(source)) })) ?? [];
        const lines = [
          ...describeStatus(status),
          ...wikis.map((wiki) => `${printable(wiki.source)}: ${describeLag(wiki)}`),
        ];
        await print(options.json ? JSON.stringify({ ...status, wikis }) : lines.join('\n'));
      }),
    );

  const filter = program.command('filter').description('watch the noise filter');
  withOptions(filter.command('stats'), [option('--json', 'print a JSON array')])
    .description('how many distant labels the filter saw and dropped, by property and model epoch')
    .action(
      action<{ json?: boolean }>(async ({ options, wiring }) => {
        const { filter: rates } = await readModelHistory(await wiring.existingLog());
        await print(
          options.json ? JSON.stringify(rates) : filterTable(rates) || 'No model has been trained yet',
        );
      }),
    );
}
