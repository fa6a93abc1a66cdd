import type { Command, Option } from 'commander';
import { groupBy, uniqBy, upperFirst } from 'es-toolkit';
import { createProgram } from '../../src/app/cli/program.js';
import { bindVariables } from '../../src/app/cli/variables.js';
import { code, table } from './markdown.js';

const sentence = (text: string): string => upperFirst(text).replace(/\.?$/, '.');
const nameOf = (command: Command): string =>
  (command.parent ? `${nameOf(command.parent)} ` : '') + command.name();
const leavesOf = (command: Command): Command[] =>
  command.commands.length ? command.commands.flatMap(leavesOf) : [command];
const groupOf = ({ helpGroupHeading = '' }: Option): string => helpGroupHeading.replace(/( \(.*)?:$/, '');

function meaningOf({ description, argChoices, defaultValue, mandatory }: Option): string {
  return [
    sentence(description.replace(/^[\w-]+/, (word) => (argChoices?.includes(word) ? code(word) : word))),
    argChoices && `One of ${argChoices.map(code).join(', ')}.`,
    defaultValue !== undefined && `The default is ${code(defaultValue)}.`,
    mandatory && 'Required.',
  ]
    .filter(Boolean)
    .join(' ');
}

const flags = (
  options: readonly Option[],
  variableOf = ({ envVar }: Option): string | undefined => envVar,
): string[] =>
  table(
    ['Flag', 'Variable', 'Meaning'],
    options.map((one) => [code(one.flags), code(variableOf(one)), meaningOf(one)]),
  );

function describeCommand(command: Command): string[] {
  const { '': own = [], ...shared } = groupBy(command.options, groupOf);
  const operands = command.registeredArguments.filter(({ description }) => description);
  return [
    `### ${nameOf(command).replace('factstream ', '')}`,
    `${code(`${nameOf(command)} ${command.usage()}`)}: ${sentence(command.description())}`,
    ...operands.map((operand) => `- ${code(operand.name())}: ${operand.description}`),
    ...flags(own),
    ...Object.entries(shared).map(
      ([group, options]) =>
        `From [${group}](#${group.toLowerCase().replaceAll(' ', '-')}) it takes ${options.map(({ long }) => code(long)).join(', ')}.`,
    ),
  ];
}

/** Every command with its own flags, and then the flags that several share. */
export async function describeCommands(): Promise<string[]> {
  const program = await createProgram();
  bindVariables(program, {});
  const commands = leavesOf(program);
  const shared = uniqBy(commands.flatMap(({ options }) => options).filter(groupOf), ({ flags }) => flags);
  return [
    ...commands.flatMap(describeCommand),
    '## Shared flags',
    '### Every command',
    ...flags(program.options.filter(({ envVar }) => envVar)),
    ...Object.entries(groupBy(shared, groupOf)).flatMap(([group, options]) => [
      `### ${group}`,
      ...flags(options, ({ envVar }) => envVar?.replace('_RUN_', '_<COMMAND>_')),
    ]),
  ];
}
