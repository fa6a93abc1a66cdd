import { InvalidArgumentError, type Command } from 'commander';
import { cookbookMarkdown, recipeNamed } from '../../../graph/browse/cookbook.js';
import { parametersFor } from '../../../graph/browse/recipe-parameters.js';
import { csvTable } from '../../../graph/exports/csv.js';
import { UsageError } from '../../../core/ports/errors.js';
import { QUERY_TIMEOUT_MS } from '../../../core/ports/graph.js';
import { action } from '../action.js';
import { table } from '../../format.js';
import { numberWhere, option, wholeNumber, withOptions } from '../options.js';
import { print } from '../terminal.js';

type Row = Record<string, unknown>;

const MAX_ROWS = 1_000_000;

const FORMATS = {
  json: (rows: Row[]) => JSON.stringify(rows),
  table,
  csv: csvTable,
};

function addParameter(text: string, earlier: Row = {}): Row {
  const [, name = '', json = ''] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  try {
    return { ...earlier, [name]: JSON.parse(json) as unknown };
  } catch {
    throw new InvalidArgumentError(
      `It must be NAME=JSON, where text needs double quotes: --param 'name="Ada"'.`,
    );
  }
}

interface QueryOptions {
  format: keyof typeof FORMATS;
  param?: Row;
  recipe?: string;
  timeout: number;
  maxRows: number;
}

function statementOf(cypher: string | undefined, { recipe, param = {} }: QueryOptions): string {
  if (cypher !== undefined && recipe === undefined) return cypher;
  if (cypher !== undefined || recipe === undefined)
    throw new UsageError('query needs either Cypher or --recipe NAME');
  const found = recipeNamed(recipe);
  const missing = Object.entries(found.parameters).filter(([name]) => !(name in param));
  if (missing.length)
    throw new UsageError(
      `${found.name} needs ${missing.map(([name, value]) => `--param '${name}=${JSON.stringify(value)}'`).join(' ')}, with your own values`,
    );
  return found.cypher;
}

export function addQueryCommands(program: Command): void {
  withOptions(program.command('query'), [
    option('--format <format>', 'json is an array of row objects')
      .choices(Object.keys(FORMATS))
      .default('json'),
    option('--param <name=json>', 'a value for $name; may be repeated').argParser(addParameter),
    option('--recipe <name>', "run one of the cookbook's queries"),
    option('--timeout <seconds>', 'stop the query after this long')
      .argParser(numberWhere('above 0, and at most 86400', (number) => number > 0 && number <= 86_400))
      .default(QUERY_TIMEOUT_MS / 1000),
    option('--max-rows <n>', 'fail if there are more rows').argParser(wholeNumber(1)).default(MAX_ROWS),
  ])
    .description('run read-only Cypher on the graph')
    .argument('[cypher]')
    .addHelpText(
      'after',
      `\nExample:\n  factstream query --param 'p="P69"' 'MATCH (f:Fact {property: $p}) RETURN count(f) AS facts'`,
    )
    .action(
      action<QueryOptions>(async ({ args: [cypher], options, wiring }) => {
        const { format, param, timeout, maxRows } = options;
        const statement = statementOf(cypher, options);
        const parameters = parametersFor(statement, param);
        const rows = await (
          await wiring.graphReader()
        ).query(statement, parameters, { timeoutMs: timeout * 1000, maxRows: maxRows + 1 });
        if (rows.length > maxRows)
          throw new UsageError(
            `the query has more than ${maxRows} rows: give it a LIMIT, or raise --max-rows`,
          );
        await print(FORMATS[format](rows));
      }),
    );

  program
    .command('cookbook')
    .description('print the ready queries that "query --recipe" runs')
    .action(() => print(cookbookMarkdown().trimEnd()));
}
