import { readFileSync, realpathSync, statSync, type Stats } from 'node:fs';
import { MAX_TEXT_BYTES } from '../../schemas/revision.js';
import { digest } from '../../src/core/identity.js';
import type { Disk, Input, InputItem } from '../../src/core/ports/input.js';
import { namesOf } from '../../src/parse/record.js';
import { assertReadable, displayName, readBytes, STDIN } from './bytes.js';
import { readCsvRows } from './csv-rows.js';
import { assertJsonLines, kindOf, tellsKind, type FileKind } from './file-kind.js';
import { originOf } from './file-origin.js';
import type { InputContext, InputSettings } from './input-settings.js';
import { peek } from './peek.js';
import { readJsonRows, readRecords } from './record-file.js';
import { readRevisionLines } from './revision-lines.js';
import { readSinglePage } from './single-page.js';
import { readXmlDump } from './xml-dump.js';

/** A file of any kind, or standard input for `-`. Throws `UsageError` at once if it can't be opened. */
export function openInput(path: string, settings: InputSettings, context: InputContext): Input {
  assertReadable(path);
  const stat = path === STDIN ? undefined : statSync(path);
  const { as, source, latestOnly, title, subject, fields, textFormat } = settings;
  const options = JSON.stringify({ as, source, latestOnly, title, subject, fields, textFormat });
  const place = stat?.isFile() ? realpathSync(path) : STDIN;
  const content = stat?.isFile() ? contentOf(path, stat) : undefined;
  const origin = originOf(path);
  return {
    name: displayName(path),
    place,
    identity: content && `${place} ${content} ${stat?.mtimeMs} ${options}`,
    fingerprint: content && fingerprintOf(content, stat!),
    ...(content && { source: source ?? origin.source, scope: origin.scope, disk: diskOf(settings, context) }),
    items: () => readItems(path, settings, context),
  };
}

function isVacant(place: string): boolean {
  try {
    return !statSync(place, { throwIfNoEntry: false });
  } catch {
    return false;
  }
}

export function diskOf(settings: InputSettings, context: InputContext): Disk {
  return {
    open: (file) => openInput(file, settings, { ...context, alone: false, inFolder: true }),
    isVacant,
  };
}

/** A file that may be one page can change under the same size and time, and is small enough to hash. */
function contentOf(path: string, { size }: Stats): string {
  return size > MAX_TEXT_BYTES ? String(size) : digest(readFileSync(path));
}

/** A move to another disk may round a file's time. */
function fingerprintOf(content: string, { size, mtimeMs }: Stats): string | undefined {
  if (!size) return undefined;
  return size > MAX_TEXT_BYTES ? `${content} ${Math.floor(mtimeMs / 1000)}` : content;
}

async function* readItems(
  path: string,
  settings: InputSettings,
  context: InputContext,
): AsyncGenerator<InputItem> {
  const [name, file] = [displayName(path), readBytes(path)];
  try {
    const { head, bytes } = await peek(file, tellsKind);
    const kind = settings.as ?? kindOf(path, head, settings.fields !== undefined);
    for (const flag of context.inFolder ? [] : idleFlags(kind, settings))
      context.logger.warn(`${flag} does not apply to ${name}`);
    if (kind === 'revisions') {
      assertJsonLines(name, head);
      yield* readRevisionLines(bytes);
    } else if (kind === 'records' || kind === 'csv') {
      if (kind === 'records') assertJsonLines(name, head);
      const columns = Object.values(settings.fields ?? {});
      const rows =
        kind === 'csv'
          ? readCsvRows(name, { head, bytes }, [namesOf(settings).text, ...columns])
          : readJsonRows(bytes);
      yield* readRecords(name, rows, settings, originOf(path), context.logger);
    } else if (kind === 'xml') {
      yield* readXmlDump(name, bytes, settings, context.logger);
    } else {
      yield* readSinglePage(path, bytes, kind, settings, context);
    }
  } finally {
    await file.return(undefined);
  }
}

function idleFlags(
  kind: FileKind | undefined,
  { source, latestOnly, title, subject, fields, textFormat }: InputSettings,
): string[] {
  const hasRecords = kind === 'records' || kind === 'csv';
  const hasManyPages = hasRecords || kind === 'revisions' || kind === 'xml';
  return [
    source && kind === 'revisions' && '--source',
    latestOnly && (hasRecords || kind === 'revisions') && '--latest-only',
    fields && !hasRecords && '--fields',
    textFormat && !hasRecords && '--text-format',
    title && hasManyPages && '--title',
    subject && hasManyPages && '--subject',
  ].flatMap((flag) => flag || []);
}
