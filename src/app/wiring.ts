import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FollowStores } from '../../connectors/embedded/follow-store.js';
import { openLocalState, type LocalState } from '../../connectors/embedded/local-state.js';
import { openSqliteLog } from '../../connectors/embedded/sqlite-log.js';
import { cacheFolder, makeFolder } from '../../connectors/files/folders.js';
import { WindowFolder } from '../../connectors/files/window-folder.js';
import { tableFiles } from '../../connectors/tables/read-tables.js';
import { Tensors } from '../../connectors/tensors/index.js';
import { cachesIn } from '../../connectors/wikidata/answer-cache.js';
import type { PageRef } from '../../schemas/version.js';
import { digest } from '../core/identity.js';
import { ModelRegistry } from '../train/models/registry.js';
import { assertOwnGraph } from '../graph/drift.js';
import { erasingLog } from '../graph/erasure/erasing-log.js';
import { UsageError } from '../core/ports/errors.js';
import type { PurgeableCache } from '../core/ports/purgeable-cache.js';
import type { Graph, SharedGraph } from '../core/ports/graph.js';
import type { Input } from '../core/ports/input.js';
import type { Log } from '../core/ports/log.js';
import type { Logger } from '../core/ports/logger.js';
import type { RecordSettings } from '../parse/record.js';
import { kafkaSettings } from './kafka-settings.js';
import { KnowledgeChoice } from './knowledge-choice.js';
import { ModelChoice } from './model-choice.js';
import type { PageWindows } from '../encode/window-reader.js';
import { PACKAGE } from './package.js';
import type { Plugins } from './plugins.js';
import type { Services } from './services.js';
import { DEFAULT_DATA, type Settings } from './settings.js';
import { sitesOf, type Sites } from './sites.js';

/**
 * Opens the connector that the settings choose for each port, and closes them all in the end. The drivers are
 * imported only when chosen, since each takes a while to load.
 */
export class Wiring {
  readonly data: string;
  readonly sites: Sites;
  readonly knowledge: KnowledgeChoice;
  readonly model: ModelChoice;
  #log?: Promise<Log>;
  #services?: Promise<Services>;
  readonly #opened: { close(): unknown }[] = [];

  constructor(
    readonly settings: Settings & Plugins,
    readonly logger: Logger,
  ) {
    this.data = settings.data ?? DEFAULT_DATA;
    this.sites = sitesOf(settings);
    this.knowledge = new KnowledgeChoice(this);
    this.model = new ModelChoice(this);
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
    const { tablesFolder } = this.knowledge;
    const tables = tablesFolder === undefined ? [] : tableFiles(tablesFolder).values();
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

  followStores(): FollowStores {
    return this.keep(new FollowStores(this.#inData('follow.sqlite')));
  }

  get hasFollowStores(): boolean {
    return existsSync(join(this.data, 'follow.sqlite'));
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

  windowFolder(): WindowFolder<PageWindows> {
    return new WindowFolder(join(this.data, 'windows'), PACKAGE.version);
  }

  tensors(cache?: WindowFolder<PageWindows>): Tensors {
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
