import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { FollowStores } from '../../connectors/embedded/follow-store.js';
import { openLocalState, type LocalState } from '../../connectors/embedded/local-state.js';
import { openSqliteLog } from '../../connectors/embedded/sqlite-log.js';
import { assertReadable } from '../../connectors/files/bytes.js';
import { cacheFolder, makeFolder } from '../../connectors/files/folders.js';
import { readConstraints } from '../../connectors/files/constraints-file.js';
import { readModelFolder, readRetiredFolder } from '../../connectors/files/model-folder.js';
import { chosenFolder } from '../../connectors/tables/chosen-folder.js';
import { readTables, tableFiles, type Tables } from '../../connectors/tables/read-tables.js';
import { WindowFolder } from '../../connectors/files/window-folder.js';
import { TablesBase } from '../../connectors/tables/tables-base.js';
import { Tensors } from '../../connectors/tensors/index.js';
import { cachesIn, hasCache } from '../../connectors/wikidata/answer-cache.js';
import {
  fingerprintOf,
  linkIndex,
  openDumpIndex,
  openExistingIndex,
} from '../../connectors/wikidata/dump-index.js';
import type { DecoderChoice } from '../../schemas/decoder.js';
import type { ModelFiles } from '../../schemas/model.js';
import type { PageRef } from '../../schemas/version.js';
import { digest } from '../core/identity.js';
import { FORMER_STARTER } from '../train/models/format-1.js';
import {
  awaitingSuccessor,
  describeWait,
  heldStarter,
  currentModel,
  type StartingModel,
} from '../train/models/succession.js';
import { ModelRegistry } from '../train/models/registry.js';
import { assertOwnGraph } from '../graph/drift.js';
import { erasingLog } from '../graph/erasure/erasing-log.js';
import { UsageError } from '../core/ports/errors.js';
import type { PurgeableCache } from '../core/ports/purgeable-cache.js';
import type { Graph, SharedGraph } from '../core/ports/graph.js';
import { EMPTY_KNOWLEDGE_BASE, type KnowledgeBase } from '../core/ports/knowledge-base.js';
import type { Input } from '../core/ports/input.js';
import type { Log } from '../core/ports/log.js';
import type { Logger } from '../core/ports/logger.js';
import type { RecordSettings } from '../parse/record.js';
import { kafkaSettings } from './kafka-settings.js';
import { PACKAGE, packaged } from './package.js';
import { catalogBase, type Plugins } from './plugins.js';
import type { Services } from './services.js';
import { DEFAULT_DATA, type Settings } from './settings.js';
import { sitesOf, type Sites } from './sites.js';

/**
 * How a command uses the data folder's knowledge base. A builder may `adopt` the dump named as the folder's own. Other
 * workers `share` the cache of a live Wikibase with it. A command that would only `borrow` leaves nothing new there.
 */
type Use = 'adopt' | 'share' | 'borrow';

/**
 * Opens the connector that the settings choose for each port, and closes them all in the end. The drivers are
 * imported only when chosen, since each takes a while to load.
 */
export class Wiring {
  readonly data: string;
  readonly sites: Sites;
  /** Whether a dump was indexed as the data folder's own, in the place of another or of none. */
  hasIndexed = false;
  #log?: Promise<Log>;
  #services?: Promise<Services>;
  #tables?: Tables;
  #starter?: ModelFiles;
  #named?: StartingModel;
  readonly #opened: { close(): unknown }[] = [];

  constructor(
    readonly settings: Settings & Plugins,
    readonly logger: Logger,
  ) {
    this.data = settings.data ?? DEFAULT_DATA;
    this.sites = sitesOf(settings);
    if (settings.knowledgeBase && (settings.wikidata ?? settings.kb) !== undefined)
      throw new UsageError('Give either knowledgeBase or wikidata and kb');
  }

  /** Tells logs apart, for checkpoints. */
  get logName(): string {
    const { kafka, kafkaTopicPrefix = '' } = this.settings;
    return kafka ? `kafka ${kafka} ${kafkaTopicPrefix}` : 'embedded';
  }

  /** Tells graphs apart. It is a hash, since a URI may hold a password. */
  get graphName(): string {
    return digest(`${this.settings.neo4j} ${this.settings.neo4jDatabase}`);
  }

  /** What the settings name for other uses, and so is no input even where it lies in an input folder. */
  get ownPaths(): string[] {
    const { model, constraints, wikidataIndex } = this.settings;
    const tables = this.tablesFolder === undefined ? [] : tableFiles(this.tablesFolder).values();
    return [this.data, this.sites.dump, wikidataIndex, model, constraints, ...tables].filter(
      (path) => path !== undefined,
    );
  }

  get hasLog(): boolean {
    return Boolean(this.settings.kafka) || existsSync(join(this.data, 'log.sqlite'));
  }

  log(): Promise<Log> {
    return (this.#log ??= this.#openLog());
  }

  async #openLog(): Promise<Log> {
    if (!this.settings.kafka) return this.keep(erasingLog(openSqliteLog(this.#inData('log.sqlite'))));
    const { openKafkaLog } = await import('../../connectors/kafka/index.js');
    return this.keep(erasingLog(await openKafkaLog(kafkaSettings(this.settings), this.logger)));
  }

  /** The log of an earlier run: a command that only reads should not leave a data folder behind. */
  existingLog(): Promise<Log> {
    if (this.hasLog) return this.log();
    throw new UsageError(
      `There is no data in ${this.data}: name the folder with --data, or the brokers with --kafka`,
    );
  }

  async topicInput(name: string, records: RecordSettings): Promise<Input> {
    if (!this.settings.kafka) throw new UsageError('--input-topic needs --kafka, the brokers that have it');
    const { openTopicInput } = await import('../../connectors/kafka/index.js');
    const context = { settings: kafkaSettings(this.settings), logger: this.logger };
    return this.keep(await openTopicInput(context, name, records));
  }

  async graph(): Promise<Graph> {
    const { neo4j: uri, neo4jUser: user, neo4jPassword: password, neo4jDatabase: database } = this.settings;
    if (uri) {
      const { openNeo4jGraph } = await import('../../connectors/neo4j/graph.js');
      return this.keep(await openNeo4jGraph({ uri, user, password, database }));
    }
    const { openEmbeddedGraph } = await import('../../connectors/embedded/graph.js');
    return this.keep(await openEmbeddedGraph(this.data, this.logger));
  }

  async graphReader(): Promise<SharedGraph> {
    if (this.settings.neo4j) return this.graph();
    const { openEmbeddedGraphReader } = await import('../../connectors/embedded/graph.js');
    return this.keep(await openEmbeddedGraphReader(this.data));
  }

  /** For a command that changes both. Throws `UsageError` if the graph is another deployment's. */
  async ownStores(): Promise<{ log: Log; graph: SharedGraph }> {
    const stores = { log: await this.existingLog(), graph: await this.graphReader() };
    await assertOwnGraph({ ...stores, models: new ModelRegistry(stores.log) });
    return stores;
  }

  /** Throws `UsageError` unless a contact is given. */
  services(): Promise<Services> {
    return (this.#services ??= import('./services.js').then(({ Services }) =>
      this.keep(new Services(this.sites, this.settings, this.logger)),
    ));
  }

  /** Whether the folder's workers have asked a live Wikibase, of which its dump is then only the seed. */
  get hasAskedWikibase(): boolean {
    return hasCache(join(this.data, 'wikidata'));
  }

  /** The folder that `--kb` names, or named in the data folder's last run. */
  get tablesFolder(): string | undefined {
    if (this.settings.knowledgeBase) return undefined;
    const { kb = chosenFolder(this.data) } = this.settings;
    return kb === 'none' ? undefined : kb;
  }

  /** As they were when this command first asked. */
  tables(): Tables | undefined {
    const folder = this.tablesFolder;
    return folder === undefined ? undefined : (this.#tables ??= readTables(folder, this.logger));
  }

  async knowledgeBase(use: Use): Promise<KnowledgeBase> {
    if (this.settings.knowledgeBase) return catalogBase(this.settings.knowledgeBase);
    const [tables, wikidata] = [this.tables(), await this.wikidata(use)];
    return tables ? new TablesBase(tables, wikidata) : wikidata;
  }

  /** The dump or the Wikibase, without the user's tables. */
  async wikidata(use: Use): Promise<KnowledgeBase> {
    const folder = join(this.data, 'wikidata');
    const services = this.sites.wikibase && (await this.services());
    // The folder's dump may be of another Wikibase than a URL names.
    const isNamed = (this.sites.dump ?? this.settings.wikidataIndex) !== undefined;
    const isWanted = !services || isNamed || this.settings.wikidata === undefined;
    const index = isWanted ? await this.#dumpIndex(folder, use) : undefined;
    const isInFolder = { adopt: true, share: existsSync(folder), borrow: this.hasAskedWikibase }[use];
    const home = isInFolder ? folder : cacheFolder('wikidata');
    const dump = index ?? EMPTY_KNOWLEDGE_BASE;
    return this.keep(services?.knowledgeBase(home, dump) ?? dump);
  }

  async #dumpIndex(folder: string, use: Use): Promise<KnowledgeBase | undefined> {
    const { dump, site } = this.sites;
    const { wikidataIndex: shared, wikidataKeepAll: keepsAll = false } = this.settings;
    const options = { site, keepsAll, isShared: shared !== undefined, logger: this.logger };
    const own = openExistingIndex(folder);
    if (dump !== undefined) assertReadable(dump);
    if (shared === undefined && (dump === undefined || own?.fingerprint() === fingerprintOf(dump, options)))
      return own;
    const former = own?.fingerprint();
    await own?.close();
    const home = shared ?? (use === 'adopt' ? folder : cacheFolder('wikidata', digest(resolve(dump ?? ''))));
    const index = dump === undefined ? openExistingIndex(home) : await openDumpIndex(dump, home, options);
    if (!index) throw new UsageError(`There is no Wikidata index in ${home}: name its dump with --wikidata`);
    if (use === 'adopt' && shared !== undefined) linkIndex(shared, folder);
    this.hasIndexed = use === 'adopt' && index.fingerprint() !== former;
    return index;
  }

  /** The knowledge base of a command that finds facts. */
  async linkingBase(use: Use): Promise<KnowledgeBase> {
    const kb = await this.knowledgeBase(use);
    if (!kb.fingerprint())
      this.logger.warn('With no --kb or --wikidata, nothing is linked to items and nothing can be learned');
    if (kb.own && !kb.own.wikidata && !kb.own.byProperty.size)
      this.logger.warn('The tables of --kb name no relation, so no fact is written: add known facts');
    return kb;
  }

  followStores(): FollowStores {
    return this.keep(new FollowStores(this.#inData('follow.sqlite')));
  }

  get hasFollowStores(): boolean {
    return existsSync(join(this.data, 'follow.sqlite'));
  }

  /** The model that ships in the package. */
  starter(): ModelFiles {
    return (this.#starter ??= readModelFolder(packaged('starter')));
  }

  /** The model that `--model` names. */
  namedModel(): StartingModel | undefined {
    const { model = 'none' } = this.settings;
    return model === 'none' ? undefined : (this.#named ??= this.#readModel(model));
  }

  /** Its files, for a command that reads with them whatever serves. */
  startingModel(): ModelFiles | undefined {
    const named = this.namedModel();
    if (named?.warning) this.logger.warn(named.warning);
    return named?.files;
  }

  #readModel(name: string): StartingModel {
    if (name === 'starter') return { files: this.starter(), formerly: FORMER_STARTER };
    const retired = readRetiredFolder(name);
    return retired ? heldStarter(this.starter(), retired, name) : { files: readModelFolder(name) };
  }

  /** The model for where none serves yet, and `--model` says nothing. */
  fallbackModel(): ModelFiles | undefined {
    return this.settings.model === undefined ? this.starter() : undefined;
  }

  /** The model that `--model` names, or else the one that serves, or else the fallback. It publishes none. */
  async chosenModel(): Promise<ModelFiles | undefined> {
    const named = this.startingModel();
    if (named || !this.hasLog) return named ?? this.fallbackModel();
    const models = new ModelRegistry(await this.log());
    const retired = awaitingSuccessor(await models.state());
    if (retired) this.logger.warn(describeWait(retired));
    return (await currentModel(models, () => this.starter())) ?? this.fallbackModel();
  }

  /** What `--decoder` and `--constraints` ask. */
  async decoderChoice(): Promise<DecoderChoice> {
    const { decoder: method, constraints: path } = this.settings;
    const relations = this.tables()?.relations.map(({ id }) => id);
    return {
      ...(method && { method }),
      ...(path !== undefined && { constraints: await readConstraints(path, relations) }),
    };
  }

  localState(): LocalState {
    return this.keep(openLocalState(this.#inData('state.sqlite')));
  }

  /** The caches that a purge must reach. */
  caches(): PurgeableCache[] {
    const stores = this.hasFollowStores ? [this.followStores()] : [];
    const answers = [join(this.data, 'wikidata'), cacheFolder('wikidata')]
      .flatMap(cachesIn)
      .map((cache) => this.keep(cache));
    const forget = ({ source, pageId }: PageRef): void => {
      const titles = stores.flatMap((store) => store.of(source).sent.get(pageId)?.title ?? []);
      for (const cache of answers) cache.eraseWords(titles);
    };
    return [{ forget }, ...stores, this.windowFolder()];
  }

  windowFolder(): WindowFolder<unknown> {
    return new WindowFolder(join(this.data, 'windows'), PACKAGE.version);
  }

  tensors(cache?: WindowFolder<unknown>): Tensors {
    return this.keep(new Tensors(this.settings.device ?? 'auto', this.logger, cache));
  }

  async close(): Promise<void> {
    for (const port of this.#opened.splice(0).reverse()) await port.close();
  }

  /** Has something closed in the end, before all that was opened earlier. */
  keep<Port extends { close(): unknown }>(port: Port): Port {
    this.#opened.push(port);
    return port;
  }

  #inData(name: string): string {
    makeFolder(this.data, 'use the data folder');
    return join(this.data, name);
  }
}

export async function withWiring<T>(
  settings: Settings,
  logger: Logger,
  work: (wiring: Wiring) => Promise<T>,
): Promise<T> {
  const wiring = new Wiring(settings, logger);
  try {
    return await work(wiring);
  } finally {
    await wiring.close();
  }
}
