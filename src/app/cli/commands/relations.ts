import type { Command } from 'commander';
import { relationTable } from '../../format.js';
import { readRelationReport } from '../../relations.js';
import { action } from '../action.js';
import { option, withOptions } from '../options.js';
import { print } from '../terminal.js';

export function addRelationsCommand(program: Command): void {
  withOptions(program.command('relations'), [option('--json', 'print a JSON array')])
    .description('for each relation of --kb: its examples, its held-out score, and whether it needs more')
    .action(
      action<{ json?: boolean }>(async ({ options, wiring }) => {
        const report = await readRelationReport(wiring);
        await print(options.json ? JSON.stringify(report) : relationTable(report) || 'There is no relation');
      }),
    );
}
