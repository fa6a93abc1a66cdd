import { Command } from 'commander';
import { printable } from '../format.js';
import { PACKAGE } from '../package.js';
import { addDeadLetterCommands } from './commands/dead-letters.js';
import { addDemoCommand } from './commands/demo.js';
import { addDoctorCommand } from './commands/doctor.js';
import { addEvalCommands } from './commands/eval.js';
import { addExportCommands } from './commands/export.js';
import { addExtractCommand } from './commands/extract.js';
import { addFilterCommands } from './commands/filter.js';
import { addMcpCommand } from './commands/mcp.js';
import { addModelCommands } from './commands/model.js';
import { addPurgeCommand } from './commands/purge.js';
import { addQueryCommands } from './commands/query.js';
import { addRelationsCommand } from './commands/relations.js';
import { addReviewCommands } from './commands/review.js';
import { addSearchCommand } from './commands/search.js';
import { addServeCommand } from './commands/serve.js';
import { addStatusCommand } from './commands/status.js';
import { addStreamCommands } from './commands/stream.js';
import { addTraceCommand } from './commands/trace.js';
import { sharedOptions, withOptions } from './options.js';

export function complain(message: string): void {
  const advice = /No space left/i.test(message) ? ' (free some space on that disk, and start again)' : '';
  process.stderr.write(`factstream: ${printable(message).trim()}${advice}\n`);
}

export function createProgram(): Command {
  const program = withOptions(new Command('factstream'), sharedOptions())
    .description(`${PACKAGE.description}.`)
    .version(PACKAGE.version)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      // What follows the "=" of a mistyped flag may be a password.
      outputError: (message) =>
        complain(message.replace(/^error: /, '').replace(/^(unknown option '[^=]*)=.*'/, "$1'")),
    })
    .addHelpText('after', '\nExit codes: 0 success, 1 failure, 2 wrong usage or unreadable input.')
    .exitOverride();

  for (const add of [
    addStreamCommands,
    addExtractCommand,
    addServeCommand,
    addSearchCommand,
    addMcpCommand,
    addQueryCommands,
    addExportCommands,
    addReviewCommands,
    addStatusCommand,
    addRelationsCommand,
    addFilterCommands,
    addDeadLetterCommands,
    addTraceCommand,
    addDoctorCommand,
    addPurgeCommand,
    addModelCommands,
    addEvalCommands,
    addDemoCommand,
  ])
    add(program);
  return program;
}
