import { InvalidArgumentError, type Option } from 'commander';
import { listOf, option, wholeNumber, type ListParser } from './options.js';

const ids = (letter: string, example: string): ListParser =>
  listOf(`an id such as ${example}`, (id) => new RegExp(`^${letter}[1-9]\\d*$`).exec(id.toUpperCase())?.[0]);

/** A relation of the user's may have any name, with spaces too. It is checked once their tables are read. */
const properties: ListParser = (text, earlier = []) => {
  const names = text.split(',').flatMap((part) => {
    const words = part.match(/\S+/g) ?? [];
    return words.every((word) => /^P\d+$/i.test(word)) ? words.map((id) => id.toUpperCase()) : part.trim();
  });
  if (!names.length) throw new InvalidArgumentError('It must be an id such as P69.');
  return [...earlier, ...names];
};

export function scopeOptions(): Option[] {
  return [
    option('--page <title...>', 'read only these pages'),
    option('--page-list <file>', 'read only the pages whose titles this file lists, one a line'),
    option('--category <name...>', 'read only the pages in these categories'),
    option('--category-depth <n>', 'levels of subcategories that count too (default: 0)').argParser(
      wholeNumber(0),
    ),
    option('--type <item...>', 'read only the pages about instances of these classes, such as Q5').argParser(
      ids('Q', 'Q5'),
    ),
  ].map((declared) => declared.helpGroup('Scope (a page needs to fit only one):'));
}

export function propertyOption(description = 'keep only the facts of these properties, such as P69'): Option {
  return option('--property <id...>', description).argParser(properties);
}

/** The `--property` of the commands that write the graph. */
export function keptPropertyOption(): Option {
  return option(
    '--property <id...>',
    'keep only the facts of these properties, such as P69, in later runs too; all keeps every one again',
  ).argParser((text, earlier?: string[]) => {
    const isAll = text.trim().toLowerCase() === 'all';
    if (earlier && (isAll || !earlier.length)) throw new InvalidArgumentError('Give either ids or all.');
    return isAll ? [] : properties(text, earlier);
  });
}
