import { InvalidArgumentError, type Option } from 'commander';
import { readLines } from '../../../connectors/files/lines.js';
import type { ScopeRules } from '../../follow/scope.js';
import { UsageError } from '../../core/ports/errors.js';
import { normalizeTitle } from '../../parse/wikitext/links.js';
import { option, wholeNumber } from './options.js';

/** Which pages are read. A page is in scope if any one of these holds it. */
export interface ScopeSettings {
  /** Titles, or the pages' URLs. */
  page?: string[];
  /** A file of those, one a line. */
  pageList?: string;
  category?: string[];
  categoryDepth?: number;
  /** Classes such as `Q5`. The page's subject is an instance of one, or of a subclass. */
  type?: string[];
}

function ids(letter: string, example: string): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => {
    const given = text
      .toUpperCase()
      .split(/[\s,]+/)
      .filter(Boolean);
    if (!given.length || !given.every((id) => new RegExp(`^${letter}[1-9]\\d*$`).test(id)))
      throw new InvalidArgumentError(`It must be an id such as ${example}.`);
    return [...earlier, ...given];
  };
}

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
  return option('--property <id...>', description).argParser(ids('P', 'P69'));
}

/** The `--property` of the commands that write the graph. */
export function keptPropertyOption(): Option {
  const properties = ids('P', 'P69, or all');
  return option(
    '--property <id...>',
    'keep only the facts of these properties, such as P69, in later runs too; all keeps every one again',
  ).argParser((text, earlier?: string[]) => {
    const isAll = text.trim().toLowerCase() === 'all';
    if (earlier && (isAll || !earlier.length)) throw new InvalidArgumentError('Give either ids or all.');
    return isAll ? [] : properties(text, earlier);
  });
}

/** A title as people give one: with underscores, in brackets, or as the page's URL. */
export function titleIn(text: string): string {
  const given = text.trim();
  const url = /^https?:\/\//i.test(given) && URL.canParse(given) ? new URL(given) : undefined;
  const inUrl =
    url?.searchParams.get('title') ?? /\/(?:wiki|index\.php)\/(.+)/.exec(url?.pathname ?? '')?.[1];
  return normalizeTitle(inUrl ?? /^(?:[*#] *)?\[\[:?([^|\]]+)/.exec(given)?.[1] ?? given);
}

async function readTitles(path: string): Promise<string[]> {
  const titles: string[] = [];
  for await (const { number, text } of readLines(path)) {
    if (/[\0\uFFFD]/.test(text))
      throw new UsageError(`${path} is not UTF-8 text at line ${number}: save it as UTF-8`);
    // A spreadsheet quotes a title that has a comma.
    const cell = /^\s*"(.*,.*)"\s*$/.exec(text)?.[1]?.replaceAll('""', '"') ?? text;
    if (/\S\t+\S|[{}<>]/.test(cell))
      throw new UsageError(`${path} line ${number} is no title: the file must have one title a line`);
    titles.push(titleIn(cell));
  }
  if (!titles.some(Boolean)) throw new UsageError(`${path} lists no title: it must have one a line`);
  return titles.filter(Boolean);
}

export async function readScope(settings: ScopeSettings): Promise<ScopeRules> {
  const { page = [], pageList, category = [], categoryDepth = 0, type = [] } = settings;
  const titles = [...page.map(titleIn), ...(pageList === undefined ? [] : await readTitles(pageList))];
  const categories = category.map((name) => normalizeTitle(titleIn(name).replace(/^category ?:/i, '')));
  if ([...titles, ...categories].includes(''))
    throw new UsageError('--page and --category need a name that is not empty');
  const distinct = (names: string[]): string[] => [...new Set(names)].sort();
  return { titles: distinct(titles), categories: distinct(categories), categoryDepth, types: distinct(type) };
}
