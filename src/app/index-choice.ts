import { resolve } from 'node:path';
import { assertReadable } from '../../connectors/files/bytes.js';
import { cacheFolder } from '../../connectors/files/folders.js';
import {
  fingerprintOf,
  linkIndex,
  openDumpIndex,
  openExistingIndex,
  selectionOf,
} from '../../connectors/wikidata/dump-index.js';
import type { Selection } from '../../connectors/wikidata/dump-lines.js';
import { digest } from '../core/identity.js';
import { UsageError } from '../core/ports/errors.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import type { Logger } from '../core/ports/logger.js';
import type { Settings } from './settings.js';
import type { Sites } from './sites.js';

export interface IndexContext {
  settings: Settings;
  sites: Sites;
  logger: Logger;
}

async function fingerprintIn(folder: string): Promise<string | undefined> {
  const index = openExistingIndex(folder);
  const fingerprint = index?.fingerprint();
  await index?.close();
  return fingerprint;
}

/** What the settings leave open stays as the index with this fingerprint has it. */
function wantedSelection({ settings, sites }: IndexContext, fingerprint: string | undefined): Selection {
  const last = selectionOf(fingerprint);
  const isSiteGiven = (settings.wikidataSite ?? sites.wiki) !== undefined;
  return {
    site: isSiteGiven ? sites.site : (last?.site ?? sites.site),
    keepsAll: settings.wikidataKeepAll ?? last?.keepsAll ?? false,
  };
}

/** For a command that names no dump. */
function indexAsItIs({ settings, logger }: IndexContext, folder: string): KnowledgeBase | undefined {
  const index = openExistingIndex(folder);
  if (settings.wikidataKeepAll && selectionOf(index?.fingerprint())?.keepsAll === false)
    logger.warn('--wikidata-keep-all does not apply to an index that is built already: name its dump too');
  return index;
}

async function sharedIndex(context: IndexContext, shared: string): Promise<KnowledgeBase> {
  const { sites, logger } = context;
  const options = { ...wantedSelection(context, await fingerprintIn(shared)), isShared: true, logger };
  const index =
    sites.dump === undefined
      ? indexAsItIs(context, shared)
      : await openDumpIndex(sites.dump, shared, options);
  if (!index) throw new UsageError(`There is no Wikidata index in ${shared}: name its dump with --wikidata`);
  return index;
}

/** Another dump than the folder's own is indexed in the user's cache, unless the folder `adopts` it. */
async function ownOrCachedIndex(
  context: IndexContext,
  folder: string,
  adopts: boolean,
): Promise<KnowledgeBase | undefined> {
  const { dump } = context.sites;
  if (dump === undefined) return indexAsItIs(context, folder);
  const own = await fingerprintIn(folder);
  const selection = wantedSelection(context, own);
  const isOwn = adopts || own === fingerprintOf(dump, selection);
  const home = isOwn ? folder : cacheFolder('wikidata', digest(resolve(dump)));
  return openDumpIndex(dump, home, { ...selection, logger: context.logger });
}

/** The dump's index that the settings choose. It `isNew` if the data folder `adopts` it in the place of another or of none. */
export async function chooseIndex(
  context: IndexContext,
  folder: string,
  adopts: boolean,
): Promise<{ index: KnowledgeBase | undefined; isNew: boolean }> {
  if (context.sites.dump !== undefined) assertReadable(context.sites.dump);
  const [shared, former] = [context.settings.wikidataIndex, await fingerprintIn(folder)];
  const index = await (shared === undefined
    ? ownOrCachedIndex(context, folder, adopts)
    : sharedIndex(context, shared));
  if (adopts && shared !== undefined) linkIndex(shared, folder);
  return { index, isNew: adopts && index?.fingerprint() !== former };
}
