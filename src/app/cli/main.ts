#!/usr/bin/env node

import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError } from 'commander';
import { HEAP_GROWTH } from '../../../connectors/heap-growth.js';
import { BadMessageError, UsageError } from '../../core/ports/errors.js';
import { addDeadLetterCommands } from './commands/dead-letters.js';
import { addDemoCommand } from './commands/demo.js';
import { addDoctorCommand } from './commands/doctor.js';
import { addEvalCommands } from './commands/eval.js';
import { addExportCommands } from './commands/export.js';
import { addExtractCommand } from './commands/extract.js';
import { addFilterCommands } from './commands/filter.js';
import { addModelCommands } from './commands/model.js';
import { addPurgeCommand } from './commands/purge.js';
import { addQueryCommands } from './commands/query.js';
import { addReviewCommands } from './commands/review.js';
import { addServeCommand } from './commands/serve.js';
import { addStatusCommand } from './commands/status.js';
import { addStreamCommands } from './commands/stream.js';
import { addTraceCommand } from './commands/trace.js';
import { sharedOptions, withOptions } from './options.js';
import { PACKAGE } from '../package.js';
import { relaunchIfLimited } from './relaunch.js';
import { printable } from '../format.js';
import { bindVariables } from './variables.js';

await relaunchIfLimited(fileURLToPath(import.meta.url));
setFlagsFromString(HEAP_GROWTH);

function complain(message: string): void {
  const advice = /No space left/i.test(message) ? ' (free some space on that disk, and start again)' : '';
  process.stderr.write(`factstream: ${printable(message).trim()}${advice}\n`);
}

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
  addQueryCommands,
  addExportCommands,
  addReviewCommands,
  addStatusCommand,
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

// A reader such as `head` may close the pipe once it has enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') complain(`Cannot write the output: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? 0 : 1);
});

try {
  bindVariables(program, process.env);
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    complain((error as Error).message);
    if (program.getOptionValue('logLevel') === 'debug') process.stderr.write(`${(error as Error).stack}\n`);
    process.exitCode = error instanceof UsageError || error instanceof BadMessageError ? 2 : 1;
  }
}
// A stopped run may still be blocked on standard input.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
