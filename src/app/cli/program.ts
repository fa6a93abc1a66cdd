import { Command } from 'commander';
import { printable } from '../format.js';
import { PACKAGE } from '../package.js';
import { sharedOptions, withOptions } from './options.js';

/** In the order of the help. Loading them all takes most of a second, so a command that is named loads only its own. */
const COMMANDS: { names: string[]; load: () => Promise<(program: Command) => void> }[] = [
  {
    names: ['run', 'ingest', 'build', 'train'],
    load: async () => (await import('./commands/stream.js')).addStreamCommands,
  },
  { names: ['extract'], load: async () => (await import('./commands/extract.js')).addExtractCommand },
  { names: ['serve'], load: async () => (await import('./commands/serve.js')).addServeCommand },
  { names: ['search'], load: async () => (await import('./commands/search.js')).addSearchCommand },
  { names: ['mcp'], load: async () => (await import('./commands/mcp.js')).addMcpCommand },
  { names: ['query', 'cookbook'], load: async () => (await import('./commands/query.js')).addQueryCommands },
  {
    names: ['export', 'changes'],
    load: async () => (await import('./commands/export.js')).addExportCommands,
  },
  { names: ['review'], load: async () => (await import('./commands/review.js')).addReviewCommands },
  { names: ['status'], load: async () => (await import('./commands/status.js')).addStatusCommand },
  { names: ['relations'], load: async () => (await import('./commands/relations.js')).addRelationsCommand },
  { names: ['filter'], load: async () => (await import('./commands/filter.js')).addFilterCommands },
  {
    names: ['dead-letters'],
    load: async () => (await import('./commands/dead-letters.js')).addDeadLetterCommands,
  },
  { names: ['trace'], load: async () => (await import('./commands/trace.js')).addTraceCommand },
  { names: ['doctor'], load: async () => (await import('./commands/doctor.js')).addDoctorCommand },
  { names: ['purge'], load: async () => (await import('./commands/purge.js')).addPurgeCommand },
  {
    names: ['model', 'setup-native', 'setup-gpu'],
    load: async () => (await import('./commands/model.js')).addModelCommands,
  },
  { names: ['eval'], load: async () => (await import('./commands/eval.js')).addEvalCommands },
  { names: ['demo'], load: async () => (await import('./commands/demo.js')).addDemoCommand },
];

/** The first argument that is neither a shared flag that takes a value, nor that value. */
function firstWord({ options }: Command, args: readonly string[]): string | undefined {
  const takesValue = (arg?: string): boolean =>
    options.some(({ long, required }) => required && long === arg);
  return args.find((arg, n) => !takesValue(arg) && !takesValue(args[n - 1]));
}

export function complain(message: string): void {
  const advice = /No space left/i.test(message) ? ' (free some space on that disk, and start again)' : '';
  process.stderr.write(`factstream: ${printable(message).trim()}${advice}\n`);
}

/** It has every command, unless `args` start with one. */
export async function createProgram(args: readonly string[] = []): Promise<Command> {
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

  const named = COMMANDS.filter(({ names }) => names.includes(firstWord(program, args) ?? ''));
  for (const add of await Promise.all((named.length ? named : COMMANDS).map(({ load }) => load())))
    add(program);
  return program;
}
