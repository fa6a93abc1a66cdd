import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Wiring } from '../../dist/src/app/wiring.js';
import { ModelRegistry } from '../../dist/src/train/models/registry.js';
import { appendRevisions } from '../../dist/src/log/append-revisions.js';
import { SILENT } from '../../dist/src/core/ports/logger.js';
import { DUMP } from './input.js';
import { Worker } from './worker.js';

/** One process that ingests, builds and refreshes. */
export const RUN = ['run', '--no-train', '--no-serve'];
const POLL_MS = 400;

const flags = (settings) =>
  Object.entries(settings).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`,
    String(value),
  ]);

/** A drill's log, graph and workers: on `servers` if there are any, or else embedded. */
export class Deployment {
  workers = [];
  #files = 0;
  #wiring;
  #log;
  #graph;
  #isClosed = false;

  constructor({ folder, servers, device }) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    Object.assign(this, { folder, servers });
    this.settings = {
      data: join(folder, 'data'),
      wikidata: DUMP,
      device,
      ...(servers && { ...servers.addresses, kafkaTopicPrefix: `${randomUUID()}.` }),
    };
    this.#wiring = new Wiring(this.settings, SILENT);
  }

  start(args, { launcher, ...settings } = {}) {
    if (this.#isClosed) throw new Error('The drill is over');
    const worker = new Worker([...args, ...flags({ ...this.settings, ...settings })], {
      logFile: join(this.folder, 'workers.log'),
      launcher,
    });
    this.workers.push(worker);
    return worker;
  }

  /** A worker with a data folder of its own. */
  join(...args) {
    return this.start(args, { data: join(this.folder, `data-${this.workers.length}`) });
  }

  file(revisions) {
    const path = join(this.folder, `input-${this.#files++}.jsonl`);
    writeFileSync(path, revisions.map((revision) => `${JSON.stringify(revision)}\n`).join(''));
    return path;
  }

  async ingest(revisions) {
    await appendRevisions(await this.log(), revisions);
  }

  log() {
    return (this.#log ??= this.#wiring.log());
  }

  graph() {
    return (this.#graph ??= this.#wiring.graphReader());
  }

  /** Waits for a condition, for as long as the drill lasts and `workers` run. */
  async until(condition, workers = []) {
    while (!(await condition())) {
      const ended = workers.find(({ end }) => end !== undefined);
      if (ended)
        throw new Error(`${ended.name} ended (${ended.end}): ${ended.log.trim().split('\n').at(-1)}`);
      if (this.#isClosed) throw new Error('The drill is over');
      await sleep(POLL_MS);
    }
  }

  members(group) {
    return this.servers.members(this.settings.kafkaTopicPrefix + group);
  }

  /** Waits until a consumer group has settled, with as many members as there are `workers`. */
  untilGrouped(group, workers) {
    return this.until(async () => (await this.members(group)).length === workers.length, workers);
  }

  /** Waits until `workers` have built every revision with the serving model. Only for Neo4j. */
  async caughtUp(workers) {
    const [log, graph] = [await this.log(), await this.graph()];
    const models = new ModelRegistry(log);
    await this.until(
      async () =>
        !(await log.progress('revisions', 'build')).lag &&
        !(await graph.stalePages(await models.epoch(), 1)).length,
      workers,
    );
  }

  async close() {
    this.#isClosed = true;
    for (const worker of this.workers) worker.signal('SIGKILL');
    await Promise.all(this.workers.map(({ ended }) => ended));
    await this.#wiring.close();
  }
}
