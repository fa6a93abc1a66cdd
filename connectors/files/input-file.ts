import { readFileSync, realpathSync, statSync, type Stats } from 'node:fs';
import { MAX_TEXT_BYTES } from '../../schemas/revision.js';
import { digest } from '../../src/core/identity.js';
import type { Input, InputItem } from '../../src/core/ports/input.js';
import { assertReadable, displayName, readBytes, STDIN } from './bytes.js';
import { assertJsonLines, kindOf, tellsKind, type FileKind } from './file-kind.js';
import type { InputContext, InputSettings } from './input-settings.js';
import { peek } from './peek.js';
import { readRevisionLines } from './revision-lines.js';
import { readSinglePage } from './single-page.js';
import { readXmlDump } from './xml-dump.js';

/** A file of any kind, or standard input for `-`. Throws `UsageError` at once if it can't be opened. */
export function openInput(path: string, settings: InputSettings, context: InputContext): Input {
  assertReadable(path);
  const stat = path === STDIN ? undefined : statSync(path);
  const { as, source, latestOnly, title, subject } = settings;
  const options = JSON.stringify({ as, source, latestOnly, title, subject });
  const place = stat?.isFile() ? realpathSync(path) : STDIN;
  return {
    name: displayName(path),
    place,
    identity: stat?.isFile() ? `${place} ${contentOf(path, stat)} ${options}` : undefined,
    items: () => readItems(path, settings, context),
  };
}

/** A file that may be one page can change under the same size and time, and is small enough to hash. */
function contentOf(path: string, { size, mtimeMs }: Stats): string {
  return `${size > MAX_TEXT_BYTES ? size : digest(readFileSync(path))} ${mtimeMs}`;
}

async function* readItems(
  path: string,
  settings: InputSettings,
  context: InputContext,
): AsyncGenerator<InputItem> {
  const [name, file] = [displayName(path), readBytes(path)];
  try {
    const { head, bytes } = await peek(file, tellsKind);
    const kind = settings.as ?? kindOf(path, head);
    for (const flag of context.inFolder ? [] : idleFlags(kind, settings))
      context.logger.warn(`${flag} does not apply to ${name}`);
    if (kind === 'revisions') {
      assertJsonLines(name, head);
      yield* readRevisionLines(bytes);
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
  { source, latestOnly, title, subject }: InputSettings,
): string[] {
  const hasManyPages = kind === 'revisions' || kind === 'xml';
  return [
    source && kind === 'revisions' && '--source',
    latestOnly && kind === 'revisions' && '--latest-only',
    title && hasManyPages && '--title',
    subject && hasManyPages && '--subject',
  ].flatMap((flag) => flag || []);
}
