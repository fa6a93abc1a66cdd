import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { compareText } from '../../src/core/version.js';
import { UsageError } from '../../src/core/ports/errors.js';
import {
  UnreadableError,
  UnsupportedError,
  type Folder,
  type FolderEntry,
} from '../../src/core/ports/input.js';
import { diskOf } from './input-file.js';
import type { InputContext, InputSettings } from './input-settings.js';

/** Hidden files, and what editors, browsers and systems leave beside documents. */
const LITTER =
  /^(?:\.|~\$|#.*#$|(?:node_modules|__MACOSX|thumbs\.db|desktop\.ini)$)|(?:~|\.(?:bak|tmp|swp|part|crdownload))$/i;
/** What a page shows or runs. */
const ASSET =
  /\.(?:png|jpe?g|gif|webp|avif|heic|svg|ico|bmp|tiff?|mp[34]|wav|mov|webm|woff2?|[ot]tf|css|m?js|map|ya?ml|toml)$/i;

/** All the files in and under a folder, but for the paths in `own`, which the command uses for something else. */
export function openFolder(
  path: string,
  { title, subject, ...settings }: InputSettings,
  context: InputContext,
  own: readonly string[] = [],
): Folder {
  if (title ?? subject) context.logger.warn(`--title and --subject do not apply to the folder ${path}`);
  const excluded = new Set(own.map((one) => resolve(one)));
  if (excluded.has(resolve(path)))
    throw new UsageError(
      `${path} can't be both the input and a folder of factstream's own: name another with --data`,
    );

  const disk = diskOf(settings, context);

  function* walk(folder: string, place: string): Generator<FolderEntry> {
    const names = readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    for (const entry of names) {
      const [name, here] = [join(folder, entry.name), join(place, entry.name)];
      if (LITTER.test(entry.name) || excluded.has(resolve(name))) continue;
      if (ASSET.test(entry.name) && !entry.isDirectory()) continue;
      try {
        const stat = statSync(name, { throwIfNoEntry: false });
        if (entry.isDirectory()) yield* walk(name, here);
        else if (stat?.isDirectory())
          yield refused(here, new UnsupportedError(`${name} is a link to a folder: name it with --input`));
        else if (stat?.isFile())
          yield {
            place: here,
            stamp: `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}`,
            open: () => disk.open(name),
          };
      } catch (error) {
        yield refused(here, unreadable(name, error));
      }
    }
  }

  const place = realpathSync(path);
  return {
    place: join(place, sep),
    ...disk,
    entries() {
      try {
        return [...walk(path, place)];
      } catch (error) {
        throw unreadable(path, error);
      }
    },
  };
}

function unreadable(path: string, error: unknown): UnreadableError {
  return new UnreadableError(`cannot read ${path}: ${(error as Error).message}`);
}

function refused(place: string, error: UnreadableError): FolderEntry {
  return {
    place,
    within: join(place, sep),
    stamp: error.message,
    open() {
      throw error;
    },
  };
}
