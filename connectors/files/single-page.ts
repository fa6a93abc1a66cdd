import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { MAX_TEXT_BYTES, type Revision } from '../../schemas/revision.js';
import { digest } from '../../src/core/identity.js';
import { lookUpNames } from '../../src/link/lookup.js';
import { BadMessageError } from '../../src/core/ports/errors.js';
import { UnreadableError, type InputItem } from '../../src/core/ports/input.js';
import type { KnowledgeBase } from '../../src/core/ports/knowledge-base.js';
import { hasFrontMatter } from '../../src/parse/front-matter.js';
import { contentOf } from '../../src/parse/parsers.js';
import { readProse } from '../../src/parse/prose.js';
import { parseRevision, textHash } from '../../src/parse/revision.js';
import { dayIn, UNKNOWN_DATE } from '../../src/parse/written-on.js';
import { displayName, STDIN } from './bytes.js';
import { nameParts } from './file-kind.js';
import { originOf } from './file-origin.js';
import type { InputContext, InputSettings } from './input-settings.js';
import { splitLines } from './lines.js';

/** A file as one revision. Without a `format`, its markup tells. */
export async function* readSinglePage(
  path: string,
  bytes: AsyncIterable<Buffer>,
  format: Revision['format'] | undefined,
  settings: InputSettings,
  { logger, kb, alone, inFolder }: InputContext,
): AsyncGenerator<InputItem> {
  const whole = await buffer(withinLimit(displayName(path), bytes));
  const text = await readText(displayName(path), whole);
  const { name } = nameParts(path);
  const origin = originOf(path);
  const { scope: file, timestamp } = origin;
  // An emptied file retracts its facts, but an empty pipe is no page.
  if (!text && !file) return;

  const { source = origin.source, title, subject } = settings;
  const ownId = (): string => file ?? title ?? subject ?? `stdin-${digest(text).slice(0, 12)}`;
  format ??= hasFrontMatter(text) ? 'markdown' : /\[\[|\{\{|'''/.test(text) ? 'wikitext' : 'text';
  const fields = {
    source,
    pageId: alone ? (path === STDIN ? 'stdin' : name) : ownId(),
    timestamp,
    date: dayIn(/^\d{4}-\d\d-\d\d(?!\d)/.exec(name)?.[0]) ?? (file ? undefined : UNKNOWN_DATE),
    revisionId: textHash(text),
    format,
    // Spans count every line ending and blank line of the file.
    text: format === 'text' ? whole.toString() : text,
    title,
    subject,
    factstream: file && { snapshot: true },
  };
  if (!alone && !inFolder && !settings.as)
    logger.info(`Reading ${displayName(path)} as one page of ${format}`);
  try {
    const revision = withMetadata(parseRevision(JSON.stringify(fields)), (message) =>
      logger.warn(`${displayName(path)}: ${message}`),
    );
    yield { number: 1, line: 1, revision: await named(revision, title, name, kb) };
  } catch (error) {
    if (!(error instanceof BadMessageError)) throw error;
    throw new UnreadableError(`${displayName(path)}: ${error.message}`);
  }
}

async function* withinLimit(name: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_TEXT_BYTES)
      throw new UnreadableError(
        `${name} is over the limit of 2 MiB for one page: split it, or say what it is with --as`,
      );
    yield chunk;
  }
}

/** With one kind of line ending, and no more than one blank line in a row. */
async function readText(name: string, whole: Buffer): Promise<string> {
  let [text, last] = ['', 1];
  for await (const line of splitLines(Readable.from(whole))) {
    if (line.garbled)
      throw new UnreadableError(
        `${name} is not UTF-8 text at line ${line.number}: save it as UTF-8, with no NUL`,
      );
    text += '\n'.repeat(Math.min(2, line.number - last)) + line.text;
    last = line.number;
  }
  return text;
}

/** Markdown and HTML may state their title, address and date. */
function withMetadata(revision: Revision, warn: (message: string) => void): Revision {
  if (revision.format !== 'markdown' && revision.format !== 'html') return revision;
  const { title, url, date } = contentOf(revision);
  if (date && !dayIn(date))
    warn(`its date "${date.slice(0, 60)}" is not one whole day, so it is not used: write it as 2018-10-23`);
  const isAddress = url !== undefined && url.length <= 4096 && /^https?:\/\//i.test(url);
  return {
    ...revision,
    title: revision.title ?? (title?.slice(0, 1024) || undefined),
    ...(isAddress && { url }),
  };
}

/** A file is about what `--title` names, and wikitext also about what its bold words or its name do. */
async function named(
  revision: Revision,
  title: string | undefined,
  fileName: string,
  kb: () => Promise<KnowledgeBase>,
): Promise<Revision> {
  const { subject, format } = revision;
  const [lead] = format === 'wikitext' ? readProse(revision).sentences : [];
  const bold = lead?.bold.slice(0, 1).map(({ start, end }) => lead.text.slice(start, end)) ?? [];
  const names = title ? [title] : format === 'wikitext' ? [...bold, fileName.replaceAll('_', ' ')] : [];
  const [item] = names.length ? (await lookUpNames(await kb(), new Set(names))).values() : [];
  return {
    ...revision,
    title: revision.title ?? item?.title ?? bold[0]?.slice(0, 1024),
    subject: subject ?? item?.id,
  };
}
