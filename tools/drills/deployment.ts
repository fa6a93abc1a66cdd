import { ok } from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { once } from 'es-toolkit';
import type { Revision } from '../../schemas/revision.js';
import type { Settings } from '../../src/app/settings.js';
import { Wiring } from '../../src/app/wiring.js';
import { BUILDERS } from '../../src/core/ports/log.js';
import { SILENT } from '../../src/core/ports/logger.js';
import { appendRevisions } from '../../src/log/append-revisions.js';
import { ModelRegistry } from '../../src/train/models/registry.js';
import { jsonLines, SAMPLE } from '../workspace.js';
import type { Servers } from './servers.js';
import { Worker } from './worker.js';

/** One process that ingests, builds and refreshes. */
export const RUN = ['run', '--no-train', '--no-serve'];
const POLL_MS = 400;

const flags = (settings: Settings): string[] =>
  Object.entries(settings).map(
    ([name, value]) => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}=${value}`,
  );

/** A drill's log, graph and workers: on servers if it is given any, or else embedded. */
export class Deployment {
  readonly workers: Worker[] = [];
  readonly settings: Settings;
  readonly wiring: Wiring;
  readonly #graph = once(() => this.wiring.graph());
  #files = 0;
  #isClosed = false;

  constructor(
    readonly folder: string,
    device: Settings['device'],
    private readonly given?: Servers,
  ) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const onServers = given && { ...given.addresses, kafkaTopicPrefix: `${randomUUID()}.` };
    this.settings = { data: join(folder, 'data'), wikidata: SAMPLE.wikidata, device, ...onServers };
    this.wiring = new Wiring(this.settings, SILENT);
  }

  get servers(): Servers {
    ok(this.given, 'This drill is embedded');
    return this.given;
  }

  start(args: string[], { launcher, ...settings }: Settings & { launcher?: string[] } = {}): Worker {
    ok(!this.#isClosed, 'The drill is over');
    const given = flags({ ...this.settings, ...settings });
    const worker = new Worker([...args, ...given], join(this.folder, 'workers.log'), launcher);
    this.workers.push(worker);
    return worker;
  }

  /** Starts a worker with a data folder of its own. */
  join(...args: string[]): Worker {
    return this.start(args, { data: join(this.folder, `data-${this.workers.length}`) });
  }

  file(revisions: Revision[]): string {
    const path = join(this.folder, `input-${this.#files++}.jsonl`);
    writeFileSync(path, jsonLines(revisions));
    return path;
  }

  async ingest(revisions: Revision[]): Promise<void> {
    await appendRevisions(await this.wiring.log(), revisions);
  }

  /** Waits for a condition, for as long as the drill lasts and `workers` run. */
  async until(condition: () => boolean | Promise<boolean>, workers: Worker[] = []): Promise<void> {
    while (!(await condition())) {
      workers.find(({ end }) => end !== undefined)?.fail('too soon');
      ok(!this.#isClosed, 'The drill is over');
      await sleep(POLL_MS);
    }
  }

  members(group: string): Promise<string[]> {
    return this.servers.members(this.settings.kafkaTopicPrefix + group);
  }

  /** Ends the sessions of all of a group's members, if the log has sessions. */
  async evict(group: string): Promise<void> {
    await this.given?.evict(this.settings.kafkaTopicPrefix + group);
  }

  /** Waits until a consumer group has settled, with as many members as there are `workers`. */
  untilGrouped(group: string, workers: Worker[]): Promise<void> {
    return this.until(async () => (await this.members(group)).length === workers.length, workers);
  }

  /** Waits until `workers` have built every revision with the serving model. Only for Neo4j. */
  async caughtUp(workers: Worker[]): Promise<void> {
    const [log, graph] = [await this.wiring.log(), await this.#graph()];
    const models = new ModelRegistry(log);
    const isBuilt = async (): Promise<boolean> =>
      !(await log.progress('revisions', BUILDERS)).lag &&
      !(await graph.stalePages(await models.epoch(), 1)).length;
    await this.until(isBuilt, workers);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const worker of this.workers) worker.signal('SIGKILL');
    await Promise.all(this.workers.map(({ ended }) => ended));
    await this.wiring.close();
  }
}
