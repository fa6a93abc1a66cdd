import type { Command } from 'commander';
import { action } from '../action.js';
import { examine, type Finding } from '../checkups.js';
import { option, siteOptions, withOptions } from '../options.js';
import { print } from '../terminal.js';
import { printable } from '../../format.js';

export function addDoctorCommand(program: Command): void {
  withOptions(program.command('doctor'), [option('--json', 'print a JSON array'), ...siteOptions()])
    .description('check each thing that these settings depend on, and say how to mend it')
    .action(
      action<{ json?: boolean }>(async ({ options: { json }, wiring }) => {
        const findings: Finding[] = [];
        for await (const finding of examine(wiring)) {
          const { name, state, detail, mend } = finding;
          findings.push(finding);
          if (!json) await print(printable(`${state.padEnd(8)} ${name}: ${detail}`));
          if (!json && mend) await print(printable(`${''.padEnd(8)} → ${mend}`));
        }
        if (json) await print(JSON.stringify(findings));
        return Number(findings.some(({ state }) => state === 'failed'));
      }),
    );
}
