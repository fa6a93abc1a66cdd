#!/usr/bin/env node

import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { HEAP_GROWTH } from '../../../connectors/heap-growth.js';
import { BadMessageError, UsageError } from '../../core/ports/errors.js';
import { complain, createProgram } from './program.js';
import { relaunchIfLimited } from './relaunch.js';
import { bindVariables } from './variables.js';

await relaunchIfLimited(fileURLToPath(import.meta.url));
setFlagsFromString(HEAP_GROWTH);

const program = await createProgram(process.argv.slice(2));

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
