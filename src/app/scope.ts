import { readLines } from '../../connectors/files/lines.js';
import { UsageError } from '../core/ports/errors.js';
import type { ScopeRules } from '../follow/scope.js';
import { normalizeTitle } from '../parse/wikitext/links.js';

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
