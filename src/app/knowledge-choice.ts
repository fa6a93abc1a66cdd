import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../../connectors/files/folders.js';
import { chosenFolder } from '../../connectors/tables/chosen-folder.js';
import { readTables, type Tables } from '../../connectors/tables/read-tables.js';
import { TablesBase } from '../../connectors/tables/tables-base.js';
import { hasCache } from '../../connectors/wikidata/answer-cache.js';
import { UsageError } from '../core/ports/errors.js';
import { EMPTY_KNOWLEDGE_BASE, type KnowledgeBase } from '../core/ports/knowledge-base.js';
import { chooseIndex, type IndexContext } from './index-choice.js';
import { catalogBase, type Plugins } from './plugins.js';
import type { Services } from './services.js';
import type { Settings } from './settings.js';

/**
 * How a command uses the data folder's knowledge base. A builder may `adopt` the dump named as the folder's own. Other
 * workers `share` the cache of a live Wikibase with it. A command that would only `borrow` leaves nothing new there.
 */
type Use = 'adopt' | 'share' | 'borrow';

interface Context extends IndexContext {
  settings: Settings & Plugins;
  data: string;
  services(): Promise<Services>;
  keep(base: KnowledgeBase): KnowledgeBase;
}

/** The knowledge base that the settings choose, or that the data folder remembers. */
export class KnowledgeChoice {
  /** Whether a dump was indexed as the data folder's own, in the place of another or of none. */
  hasIndexed = false;
  #tables?: Tables;

  constructor(private readonly context: Context) {
    const { knowledgeBase, wikidata, kb } = context.settings;
    if (knowledgeBase && (wikidata ?? kb) !== undefined)
      throw new UsageError('Give either knowledgeBase or wikidata and kb');
  }

  /** Whether the folder's workers have asked a live Wikibase, of which its dump is then only the seed. */
  get hasAskedWikibase(): boolean {
    return hasCache(join(this.context.data, 'wikidata'));
  }

  /** The folder that `--kb` names, or named in the data folder's last run. */
  get tablesFolder(): string | undefined {
    if (this.context.settings.knowledgeBase) return undefined;
    const { kb = chosenFolder(this.context.data) } = this.context.settings;
    return kb === 'none' ? undefined : kb;
  }

  /** As they were when this command first asked. */
  tables(): Tables | undefined {
    const folder = this.tablesFolder;
    return folder === undefined ? undefined : (this.#tables ??= readTables(folder, this.context.logger));
  }

  async open(use: Use): Promise<KnowledgeBase> {
    if (this.context.settings.knowledgeBase) return catalogBase(this.context.settings.knowledgeBase);
    const [tables, wikidata] = [this.tables(), await this.wikidata(use)];
    return tables ? new TablesBase(tables, wikidata) : wikidata;
  }

  /** The dump or the Wikibase, without the user's tables. */
  async wikidata(use: Use): Promise<KnowledgeBase> {
    const { context } = this;
    const [{ sites, settings }, folder] = [context, join(context.data, 'wikidata')];
    const services = sites.wikibase && (await context.services());
    // The folder's dump may be of another Wikibase than a URL names.
    const isNamed = (sites.dump ?? settings.wikidataIndex) !== undefined;
    const isWanted = !services || isNamed || settings.wikidata === undefined;
    const chosen = isWanted ? await chooseIndex(context, folder, use === 'adopt') : undefined;
    this.hasIndexed ||= chosen?.isNew ?? false;
    const isInFolder = { adopt: true, share: existsSync(folder), borrow: this.hasAskedWikibase }[use];
    const home = isInFolder ? folder : cacheFolder('wikidata');
    const dump = chosen?.index ?? EMPTY_KNOWLEDGE_BASE;
    return context.keep(services?.knowledgeBase(home, dump) ?? dump);
  }

  /** The knowledge base of a command that finds facts. */
  async forLinking(use: Use): Promise<KnowledgeBase> {
    const kb = await this.open(use);
    if (!kb.fingerprint())
      this.context.logger.warn(
        'With no --kb or --wikidata, nothing is linked to items and nothing can be learned',
      );
    if (kb.own && !kb.own.wikidata && !kb.own.byProperty.size)
      this.context.logger.warn('The tables of --kb name no relation, so no fact is written: add known facts');
    return kb;
  }
}
