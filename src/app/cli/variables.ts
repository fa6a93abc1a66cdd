import type { Command, Option } from 'commander';
import { UsageError } from '../../core/ports/errors.js';

/** The flags whose meaning depends on the command. `--property` filters an export, but retracts facts in a run. */
const AMBIGUOUS = new Set([
  'all',
  'follow',
  'format',
  'limit',
  'page',
  'profile',
  'property',
  'since',
  'verdict',
]);

export const variable = (...words: string[]): string =>
  ['factstream', ...words].join('_').replaceAll('-', '_').toUpperCase();

const pathOf = (command: Command): string[] =>
  command.parent ? [...pathOf(command.parent), command.name()] : [];

const isSet = (value: string | undefined): boolean => Boolean(value?.trim());

/**
 * Commander takes a switch's variable as on whenever it is set, even to `false`, and an empty one as a value.
 * A switch that has an opposite is set to off, since to leave it open means something else.
 */
function settle(command: Command, env: NodeJS.ProcessEnv): void {
  for (const option of command.options) {
    const { envVar = '', required } = option;
    const value = env[envVar]?.trim().toLowerCase();
    if (value === undefined) continue;
    const isOff = !required && ['0', 'false', 'no', 'off'].includes(value);
    const name = option.attributeName();
    if (isOff && !option.negate && command.options.some((one) => one.negate && one.attributeName() === name))
      command.setOptionValueWithSource(name, false, 'env');
    if (value === '' || isOff) delete env[envVar];
    else if (!required && !['1', 'true', 'yes', 'on'].includes(value))
      throw new UsageError(`${envVar} must be true or false`);
  }
}

/**
 * Gives each flag its variable: `FACTSTREAM_<COMMAND>_<NAME>`, or else `FACTSTREAM_<NAME>` if it means the same to
 * every command. Only the variables of the command that runs are read.
 */
export function bindVariables(command: Command, env: NodeJS.ProcessEnv): void {
  for (const option of command.options) {
    const [name, own] = [option.name(), variable(...pathOf(command), option.name())];
    if (option.envVar && (AMBIGUOUS.has(name) || isSet(env[own]))) option.env(own);
  }
  if (!command.parent) settle(command, env);
  command.hook('preSubcommand', (_, subcommand) => settle(subcommand, env));
  for (const subcommand of command.commands) bindVariables(subcommand, env);
}

/** What to tell someone whose variable names one of this command's flags, and no command. */
export function ignoredVariables(command: Command, env: NodeJS.ProcessEnv): string[] {
  const isGiven = (option: Option): boolean =>
    ['cli', 'env'].includes(command.getOptionValueSource(option.attributeName()) ?? '');
  return command.options
    .filter(
      (option) => AMBIGUOUS.has(option.name()) && isSet(env[variable(option.name())]) && !isGiven(option),
    )
    .map(
      (option) =>
        `${variable(option.name())} is ignored, as ${option.long} means something else to other commands. For this one, set ${option.envVar}`,
    );
}
