import { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { addExportCommands } from '../../../src/app/cli/commands/export.js';
import { addExtractCommand } from '../../../src/app/cli/commands/extract.js';
import { addQueryCommands } from '../../../src/app/cli/commands/query.js';
import { addReviewCommands } from '../../../src/app/cli/commands/review.js';
import { addStatusCommand } from '../../../src/app/cli/commands/status.js';
import { addStreamCommands } from '../../../src/app/cli/commands/stream.js';
import { sharedOptions, withOptions } from '../../../src/app/cli/options.js';
import { bindVariables, ignoredVariables } from '../../../src/app/cli/variables.js';

const COMMANDS = [
  addStreamCommands,
  addExtractCommand,
  addExportCommands,
  addQueryCommands,
  addReviewCommands,
  addStatusCommand,
];

/** The settings that a command line comes to, and what it is warned of. The command does not run. */
function parsed(line: string, variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(`FACTSTREAM_${name}`, value);
  const program = withOptions(new Command(), sharedOptions())
    .exitOverride()
    .configureOutput({ writeErr: () => undefined });
  for (const add of COMMANDS) add(program);
  let seen;
  const disarm = (command: Command) =>
    command.commands.length
      ? command.commands.forEach(disarm)
      : command.action(() => {
          seen = { ...command.optsWithGlobals(), warnings: ignoredVariables(command, process.env) };
        });
  disarm(program);
  try {
    bindVariables(program, process.env);
    program.parse(line.split(' '), { from: 'user' });
  } finally {
    vi.unstubAllEnvs();
  }
  return seen;
}

test.each([
  ['run', 'PROPERTY', 'P69', 'RUN_PROPERTY', { property: ['P69'] }],
  ['run', 'PAGE', 'Ada', 'RUN_PAGE', { page: ['Ada'] }],
  ['run', 'FOLLOW', 'true', 'RUN_FOLLOW', { follow: true }],
  ['ingest', 'SINCE', '2h', 'INGEST_SINCE', { since: '2h' }],
  ['export', 'FORMAT', 'csv', 'EXPORT_FORMAT', { format: 'csv' }],
  ['query', 'FORMAT', 'table', 'QUERY_FORMAT', { format: 'table' }],
  ['review', 'VERDICT', 'rejected', 'REVIEW_LIST_VERDICT', { verdict: 'rejected' }],
])('%s ignores FACTSTREAM_%s, and names its own variable', (line, shared, value, own, settings) => {
  expect(parsed(line, { [shared]: value })).toEqual({
    ...parsed(line, {}),
    warnings: [expect.stringContaining(`set FACTSTREAM_${own}`)],
  });
  expect(parsed(line, { [shared]: value, [own]: value })).toMatchObject({ ...settings, warnings: [] });
});

test("one command's variables, wrong ones too, do not reach another", () => {
  const others = { EXPORT_PROPERTY: 'P69', CHANGES_FOLLOW: 'true', CHECK: 'perhaps' };
  expect(parsed('run', others)).toEqual(parsed('run', {}));
  expect(parsed('export', { FORMAT: 'table' }).format).toBe('jsonl');
  expect(() => parsed('status', others)).toThrow('FACTSTREAM_CHECK must be true or false');
});

test('a switch that has an opposite is turned off by its variable, and left open by an empty one', () => {
  const keepsAll = (value: string, line = 'run') =>
    parsed(line, { WIKIDATA_KEEP_ALL: value }).wikidataKeepAll;
  expect(['true', 'false', ''].map((value) => keepsAll(value))).toEqual([true, false, undefined]);
  expect(keepsAll('false', 'run --wikidata-keep-all')).toBe(true);
});

test("a flag wins over the command's variable, and that over the shared one", () => {
  const [shared, own] = [
    { DATA: 'wiki', SEED: '1', STRICT: 'yes' },
    { RUN_SEED: '2', RUN_STRICT: 'no' },
  ];
  expect(parsed('run', shared)).toMatchObject({ data: 'wiki', seed: 1, strict: true });
  expect(parsed('run', { ...shared, ...own })).toEqual({ ...parsed('run', {}), data: 'wiki', seed: 2 });
  expect(parsed('run --seed 3', { ...shared, ...own }).seed).toBe(3);
});

test('--property all lifts the choice, and stands alone', () => {
  expect(parsed('build --property ALL', {}).property).toEqual([]);
  expect(() => parsed('run --property P69 all', {})).toThrow('either ids or all');
  expect(() => parsed('run --property all P69', {})).toThrow('either ids or all');
});
