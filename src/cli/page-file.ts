import { parse } from 'node:path';
import { readLines } from '../../connectors/files/lines.js';
import { MAX_TEXT_BYTES } from '../../schemas/revision.js';
import { lookUpNames } from '../linking/lookup.js';
import { revisionOn } from '../pipeline/dead-letters.js';
import { parsePage, type ParsedPage } from '../pipeline/page-steps.js';
import { BadMessageError, UsageError } from '../ports/errors.js';
import type { Line } from '../ports/input.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import { parseRevision } from '../text/revision.js';

export const FILE_KINDS = ['revisions', 'wikitext', 'text'] as const;

export interface PageFileSettings {
  as?: (typeof FILE_KINDS)[number];
  title?: string;
  subject?: string;
}

/** The pages of a file of revisions, or the one page of a wikitext or text file. Bad lines go to `onBadLine`. */
export async function* readPageFile(
  path: string,
  settings: PageFileSettings,
  kb: KnowledgeBase,
  onBadLine: (line: number, reason: string) => void,
): AsyncGenerator<ParsedPage> {
  const fileName = parse(path.replace(/\.(gz|bz2)$/i, ''));
  let revisions = settings.as
    ? settings.as === 'revisions'
    : /^\.(jsonl?|ndjson)$/i.test(fileName.ext) || undefined;
  let [text, last, read] = ['', 1, 0];
  for await (const line of readLines(path)) {
    revisions ??= /^\s*\{\s*"/.test(line.text);
    if (revisions) {
      const pages = pageOn(line, onBadLine);
      read += pages.length;
      yield* pages;
      continue;
    }
    text += '\n'.repeat(Math.min(2, line.number - last)) + line.text;
    last = line.number;
    if (text.length > MAX_TEXT_BYTES)
      throw new UsageError(`${path} is over the limit of 2 MiB for one page: split it`);
    if (/[\0\uFFFD]/.test(line.text))
      throw new UsageError(`${path} is not UTF-8 text at line ${line.number}: save it as UTF-8`);
  }
  if (revisions && !read)
    throw new UsageError(`${path} holds no revision: it must have one JSON object a line`);
  if (!revisions) yield await singlePage(text, fileName, settings, kb);
}

function pageOn(line: Line, onBadLine: (line: number, reason: string) => void): ParsedPage[] {
  try {
    return [parsePage(revisionOn(line))];
  } catch (error) {
    if (!(error instanceof BadMessageError)) throw error;
    onBadLine(line.number, error.message);
    return [];
  }
}

async function singlePage(
  text: string,
  { name, ext }: { name: string; ext: string },
  { as, title, subject }: PageFileSettings,
  kb: KnowledgeBase,
): Promise<ParsedPage> {
  const format = as ?? (/wiki/i.test(ext) || /\[\[|\{\{|'''/.test(text) ? 'wikitext' : 'text');
  const pageId = name === '-' ? 'stdin' : name;
  const parsed = parsePage(
    parseRevision(JSON.stringify({ source: 'file', pageId, timestamp: '1970-01-01', format, text, subject })),
  );
  const [lead] = parsed.prose?.sentences ?? [];
  const bold = lead?.bold.map(({ start, end }) => lead.text.slice(start, end)) ?? [];
  // A file has no title of its own: it is about what its name or its bold words name.
  const names = title
    ? [title]
    : format === 'wikitext'
      ? [...bold.slice(0, 1), name.replaceAll('_', ' ')]
      : [];
  const [item] = (await lookUpNames(kb, new Set(names))).values();
  const prose = parsed.prose && { ...parsed.prose, subject: subject ?? item?.id };
  return { ...parsed, page: { ...parsed.page, title: title ?? item?.title ?? bold[0] }, prose };
}
