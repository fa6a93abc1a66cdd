#!/usr/bin/env node

import { Command, CommanderError } from 'commander';
import { BadMessageError, UsageError } from '../ports/errors.js';
import { addDemoCommand } from './commands/demo.js';
import { addEvalCommands } from './commands/eval.js';
import { addExtractCommand } from './commands/extract.js';
import { addModelCommands } from './commands/model.js';
import { addPurgeCommand } from './commands/purge.js';
import { addReadCommands } from './commands/read.js';
import { addStreamCommands } from './commands/stream.js';
import { settleEnvironment, sharedOptions, withOptions } from './options.js';
import { PACKAGE } from './package.js';
import { printable } from './terminal.js';

function complain(message: string): void {
  process.stderr.write(`factstream: ${printable(message).trim()}\n`);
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
  addReadCommands,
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
  settleEnvironment(program, process.env);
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
