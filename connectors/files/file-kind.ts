import { parse } from 'node:path';
import { UnreadableError } from '../../src/core/ports/input.js';
import { STDIN } from './bytes.js';
import { compressionByName } from './compression.js';

export const FILE_KINDS = [
  'revisions',
  'records',
  'csv',
  'xml',
  'wikitext',
  'text',
  'markdown',
  'html',
] as const;
export type FileKind = (typeof FILE_KINDS)[number];

/** How much of a file's start is searched for signs of its kind. */
const HEAD_BYTES = 64 * 1024;

const HTML_START =
  /^\s*(<\?xml[^>]*>\s*)?(<!--(?:(?!-->)[^])*-->\s*)*<(!DOCTYPE\s+html|html|head|body)[\s>]/i;
const XML_START = /^\s*(<!--(?:(?!-->)[^])*-->\s*)*<(\?xml|!DOCTYPE|mediawiki|page>|siteinfo>)/i;
const JSON_START = /^\s*(\[\s*)?\{\s*"/;
/** A later line counts too, or one damaged first line would turn all the others into a page of text. */
const REVISION_LINE = /^\{.*"pageId" ?:/m;

/** A file's name and extension, without that of its compression. */
export function nameParts(path: string): { name: string; ext: string } {
  return parse(path.slice(0, path.length - (compressionByName(path)?.extension.length ?? 0)));
}

export function kindByName(path: string): FileKind | undefined {
  const { ext } = nameParts(path);
  if (/^\.(jsonl?|ndjson)$/i.test(ext)) return 'revisions';
  if (/^\.[ct]sv$/i.test(ext)) return 'csv';
  if (/^\.xml$/i.test(ext)) return 'xml';
  if (/^\.(md|markdown|mdown|mkd)$/i.test(ext)) return 'markdown';
  if (/^\.x?html?$/i.test(ext)) return 'html';
  return /wiki(text)?$/i.test(ext) ? 'wikitext' : undefined;
}

/** Undefined for one page, whose format only its whole text can tell. */
function kindByContent(head: Buffer): FileKind | undefined {
  const text = head.toString('utf8', 0, HEAD_BYTES);
  if (HTML_START.test(text)) return 'html';
  if (XML_START.test(text)) return 'xml';
  return JSON_START.test(text) || REVISION_LINE.test(text) ? 'revisions' : undefined;
}

/** JSON lines with a text, and with no sign of a revision's page. */
function looksLikeRecords(head: Buffer): boolean {
  const text = head.toString('utf8', 0, HEAD_BYTES);
  const first = text.trimStart().split('\n', 1)[0]!.trimEnd();
  return first.endsWith('}') && /"text"\s*:/i.test(first) && !/"(?:source|page[_ -]?id)"\s*:/i.test(text);
}

/** Markdown, HTML and CSV may quote anything, so their names outrank their content. `hasFields` tells of `--fields`. */
export function kindOf(path: string, head: Buffer, hasFields: boolean): FileKind | undefined {
  const named = kindByName(path);
  if (named === 'markdown' || named === 'html' || named === 'csv') return named;
  const kind = kindByContent(head) ?? named;
  if (kind === 'revisions') return hasFields || looksLikeRecords(head) ? 'records' : kind;
  return kind ?? (hasFields && path === STDIN ? 'csv' : undefined);
}

/** A slow pipe must not be waited for once its kind is plain. */
export function tellsKind(head: Buffer): boolean {
  return head.length >= HEAD_BYTES || kindByContent(head) !== undefined;
}

/** Refuses, with one message, the forms that would otherwise make a dead letter of every line. */
export function assertJsonLines(name: string, head: Buffer): void {
  const text = head.toString('utf8', 0, HEAD_BYTES).trimStart();
  const refusal = (form: string, filter: string): UnreadableError =>
    new UnreadableError(`${name} is ${form}, not one revision a line: convert it with jq -c '${filter}'`);
  if (/^\[\s*\{/.test(text)) throw refusal('a JSON array', '.[]');
  if (/^\{\r?\n\s*"/.test(text)) throw refusal('indented JSON', '.');
  if (/^[^\n]*\}\r\{/.test(text))
    throw new UnreadableError(`${name} ends its lines with CR alone: save it with LF or CRLF`);
  if (head.subarray(0, 4).includes(0))
    throw new UnreadableError(`${name} is not UTF-8 text: save it as UTF-8`);
}
