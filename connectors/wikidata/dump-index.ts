import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, realpathSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { UsageError } from '../../src/core/ports/errors.js';
import type { KnowledgeBase } from '../../src/core/ports/knowledge-base.js';
import { SILENT, type Logger } from '../../src/core/ports/logger.js';
import { tryFileLock } from '../embedded/file-lock.js';
import { assertReadable, STDIN } from '../files/bytes.js';
import { makeFolder } from '../files/folders.js';
import type { Selection } from './dump-lines.js';
import { DEFAULT_SITE } from './entity-json.js';
import { IndexBuild, type Build } from './index-build.js';
import { DumpIndex } from './index-file.js';

/** The number rises whenever an older index can no longer link and label. */
const INDEX_FILE = 'wikidata-1.sqlite';
const [DRAFT_FILE, LOCK_FILE] = ['draft.sqlite', 'draft.lock'];
/** What a killed build of format 1 left. */
const ABANDONED = /^building-.*\.sqlite$/;
const LOCK_POLL_MS = 100;

/** Hashing a dump of 100 GB at each start would cost minutes, so its place, size and time stand for its content. */
export function fingerprintOf(dumpPath: string, { site, keepsAll }: Selection): string {
  const stats = dumpPath === STDIN ? undefined : statSync(dumpPath, { bigint: true });
  const kept = keepsAll ? 'all' : '';
  if (!stats?.isFile()) return `${site} 0 ${kept} 0 ${randomUUID()}`;
  return `${site} ${stats.size} ${kept} ${stats.mtimeNs} ${realpathSync(dumpPath)}`;
}

/** What an index with this fingerprint was built with. */
export function selectionOf(fingerprint = ''): Selection | undefined {
  const [, site, kept] = /^(.+?) \d+ (all|) -?\d+ /s.exec(fingerprint) ?? [];
  return site === undefined ? undefined : { site, keepsAll: kept === 'all' };
}

/** An index that is missing or damaged counts as none. */
function openIndexFile(path: string): DumpIndex | undefined {
  if (!existsSync(path)) return undefined;
  const db = new DatabaseSync(path, { readOnly: true });
  try {
    const index = new DumpIndex(db);
    index.fingerprint();
    return index;
  } catch {
    db.close();
    return undefined;
  }
}

async function lockOf(indexDir: string, logger: Logger): Promise<{ close(): void }> {
  makeFolder(indexDir, 'keep the Wikidata index in');
  for (let tries = 0; ; tries++) {
    try {
      const lock = tryFileLock(join(indexDir, LOCK_FILE));
      if (lock) return lock;
    } catch (error) {
      throw new UsageError(`Cannot keep the Wikidata index in ${indexDir}: ${(error as Error).message}`);
    }
    if (!tries) logger.info(`Waiting for another process, which is building the index in ${indexDir}`);
    // At random, or two that refused each other might do so for ever.
    await sleep(LOCK_POLL_MS * (1 + Math.random()));
  }
}

/** One process builds at a time, and the others take its index. It takes its place only once it is complete. */
async function indexIn(
  indexDir: string,
  build: Build,
  fits: (index: DumpIndex) => boolean,
): Promise<DumpIndex> {
  const [path, draft] = [join(indexDir, INDEX_FILE), join(indexDir, DRAFT_FILE)];
  const fitting = async (): Promise<DumpIndex | undefined> => {
    const index = openIndexFile(path);
    let isFit = false;
    try {
      isFit = index !== undefined && fits(index);
      return isFit ? index : undefined;
    } finally {
      if (!isFit) await index?.close();
    }
  };
  const ready = await fitting();
  if (ready) return ready;
  const lock = await lockOf(indexDir, build.logger);
  try {
    const built = await fitting();
    if (built) return built;
    for (const name of readdirSync(indexDir)) if (ABANDONED.test(name)) rmSync(join(indexDir, name));
    await new IndexBuild(draft, build).run();
    renameSync(draft, path);
    return new DumpIndex(new DatabaseSync(path, { readOnly: true }));
  } finally {
    lock.close();
  }
}

/**
 * The knowledge base in a Wikidata JSON dump. The dump is streamed into an index in `indexDir`, unless the index
 * there was built from it already. Another index there is replaced, unless it `isShared`.
 * Throws `UsageError` if the dump cannot be read.
 */
export async function openDumpIndex(
  dump: string,
  indexDir: string,
  options: Partial<Selection & Pick<Build, 'logger' | 'blockBytes'> & { isShared: boolean }> = {},
): Promise<KnowledgeBase> {
  const { site = DEFAULT_SITE, keepsAll = false, logger = SILENT, blockBytes, isShared } = options;
  assertReadable(dump);
  const selection = { site, keepsAll };
  const fingerprint = fingerprintOf(dump, selection);
  return indexIn(indexDir, { dump, fingerprint, selection, logger, blockBytes }, (index) => {
    if (index.fingerprint() === fingerprint) return true;
    if (!isShared) return false;
    throw new UsageError(
      `${indexDir} holds the index of another dump, copy or selection than ${dump}, and workers may be using it: ` +
        'name another --wikidata-index, or name no dump to use that one',
    );
  });
}

/**
 * The same knowledge base, with its items' deprecated and unread statements. An index from before those were kept is
 * built again in its place, from the dump that its fingerprint names.
 */
export async function withWholeItems(kb: KnowledgeBase, logger: Logger): Promise<KnowledgeBase> {
  if (!(kb instanceof DumpIndex) || kb.hasWholeItems) return kb;
  const fingerprint = kb.fingerprint() ?? '';
  const [, site = '', dumpPath = ''] = /^(.+?) \d+ {2}\d+ (.+)$/s.exec(fingerprint) ?? [];
  if (!existsSync(dumpPath) || fingerprintOf(dumpPath, { site, keepsAll: false }) !== fingerprint)
    throw new UsageError(
      'The Wikidata index lacks deprecated statements, and its dump has moved or changed: pass --wikidata FILE or URL',
    );
  logger.info(`Indexing ${dumpPath} once more, for its deprecated statements`);
  // The old one left nothing out, and this must stay the same knowledge base.
  const build = { dump: dumpPath, fingerprint, selection: { site, keepsAll: true }, logger };
  return indexIn(
    dirname(kb.path),
    build,
    (index) => index.fingerprint() === fingerprint && index.hasWholeItems,
  );
}

/** Has `openExistingIndex(indexDir)` find the index that is in another folder. */
export function linkIndex(sharedDir: string, indexDir: string): void {
  makeFolder(indexDir, 'keep the Wikidata index in');
  const [target, link] = [join(realpathSync(sharedDir), INDEX_FILE), join(indexDir, INDEX_FILE)];
  if (existsSync(link) && realpathSync(link) === realpathSync(target)) return;
  const draft = `${link}.${randomUUID()}`;
  symlinkSync(target, draft);
  renameSync(draft, link);
}

/** The index that an earlier `openDumpIndex` left in `indexDir`, if there is one. */
export function openExistingIndex(indexDir: string): KnowledgeBase | undefined {
  return openIndexFile(join(indexDir, INDEX_FILE));
}
