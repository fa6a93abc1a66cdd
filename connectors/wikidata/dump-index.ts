import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import type { Entity } from '../../schemas/entity.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { KnowledgeBase } from '../../src/core/ports/knowledge-base.js';
import type { Logger } from '../../src/core/ports/logger.js';
import { assertReadable, STDIN } from '../files/bytes.js';
import { readDump } from './dump.js';
import { DEFAULT_SITE } from './entity-json.js';
import { DumpIndex, writeIndex } from './index-file.js';
import { makeFolder } from '../files/folders.js';

/** The number rises whenever an older index can no longer link and label. */
const INDEX_FILE = 'wikidata-1.sqlite';
const BUILD_PREFIX = 'building-';
const PROGRESS_STEP = 10_000;
/** A build that has written nothing for this long was killed. Its process id would not tell, across containers. */
const ABANDONED_MS = 6 * 60 * 60 * 1000;

/** Hashing a dump of 100 GB at each start would cost minutes, so its place, size and time stand for its content. */
export function fingerprintOf(dumpPath: string, site: string): string {
  const stats = dumpPath === STDIN ? undefined : statSync(dumpPath, { bigint: true });
  return stats?.isFile() ? `${site} ${stats.size}  ${stats.mtimeNs} ${realpathSync(dumpPath)}` : randomUUID();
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

function removeAbandonedBuilds(indexDir: string): void {
  for (const name of readdirSync(indexDir).filter((entry) => entry.startsWith(BUILD_PREFIX))) {
    const written = statSync(join(indexDir, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - written > ABANDONED_MS) rmSync(join(indexDir, name), { force: true });
  }
}

async function* counted(
  entities: AsyncIterable<Entity>,
  onProgress: (count: number) => void,
): AsyncGenerator<Entity> {
  let count = 0;
  for await (const entity of entities) {
    yield entity;
    if (++count % PROGRESS_STEP === 0) onProgress(count);
  }
  if (count % PROGRESS_STEP !== 0) onProgress(count);
}

/**
 * The knowledge base in a Wikidata JSON dump. The dump is streamed into an index in `indexDir`, unless the index
 * there was built from it already. A build takes its place only once it is complete, so builds may overlap or be
 * killed. Throws `UsageError` if the dump cannot be read.
 */
export async function openDumpIndex(
  dumpPath: string,
  indexDir: string,
  onProgress: (entities: number) => void = () => {},
  site = DEFAULT_SITE,
): Promise<KnowledgeBase> {
  assertReadable(dumpPath);
  const fingerprint = fingerprintOf(dumpPath, site);
  const existing = openIndexFile(join(indexDir, INDEX_FILE));
  if (existing?.fingerprint() === fingerprint) return existing;
  await existing?.close();
  return buildIndex(dumpPath, indexDir, fingerprint, site, onProgress);
}

/**
 * The same knowledge base, with its items' deprecated and unread statements. An index from before those were kept is
 * built again in its place, from the dump that its fingerprint names.
 */
export async function withWholeItems(kb: KnowledgeBase, logger: Logger): Promise<KnowledgeBase> {
  if (!(kb instanceof DumpIndex) || kb.hasWholeItems) return kb;
  const fingerprint = kb.fingerprint() ?? '';
  const [, site = '', dumpPath = ''] = /^(.+?) \d+ {2}\d+ (.+)$/s.exec(fingerprint) ?? [];
  if (!existsSync(dumpPath) || fingerprintOf(dumpPath, site) !== fingerprint)
    throw new UsageError(
      'The Wikidata index lacks deprecated statements, and its dump has moved or changed: pass --wikidata FILE or URL',
    );
  logger.info(`Indexing ${dumpPath} once more, for its deprecated statements`);
  return buildIndex(dumpPath, dirname(kb.path), fingerprint, site);
}

async function buildIndex(
  dumpPath: string,
  indexDir: string,
  fingerprint: string,
  site: string,
  onProgress: (entities: number) => void = () => {},
): Promise<KnowledgeBase> {
  const path = join(indexDir, INDEX_FILE);
  const building = join(indexDir, `${BUILD_PREFIX}${randomUUID()}.sqlite`);
  makeFolder(indexDir, 'keep the Wikidata index in');
  removeAbandonedBuilds(indexDir);
  try {
    await writeIndex(building, counted(readDump(dumpPath, site), onProgress), fingerprint);
    renameSync(building, path);
  } finally {
    rmSync(building, { force: true });
  }
  return new DumpIndex(new DatabaseSync(path, { readOnly: true }));
}

/** The index that an earlier `openDumpIndex` left in `indexDir`, if there is one. */
export function openExistingIndex(indexDir: string): KnowledgeBase | undefined {
  return openIndexFile(join(indexDir, INDEX_FILE));
}
