import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OutageError, UsageError } from '../../src/core/ports/errors.js';
import { QUERY_TIMEOUT_MS, type Graph, type SharedGraph } from '../../src/core/ports/graph.js';
import { SILENT, type Logger } from '../../src/core/ports/logger.js';
import { streamFacts } from '../cypher/export.js';
import { readHolder, tryLock, type FolderLock } from './folder-lock.js';
import { IN_MEMORY, openLadybugGraph } from './ladybug-store.js';
import { askOwner } from './owner-client.js';
import { answer, serveOthers, type OwnerRequest } from './owner-server.js';
import { Lease } from './lease.js';
import { makeFolder } from '../files/folders.js';

const WRITER_PATIENCE_MS = 15_000;
/** Enough to wait behind another's slowest query, and then run one. */
const READER_PATIENCE_MS = 2.5 * QUERY_TIMEOUT_MS;
/** A scrub copies the whole graph. */
const SCRUB_PATIENCE_MS = 60 * 60_000;
/** One search is soon followed by another. It is not kept for good, since a suspended process cannot give it up. */
const KEPT_FOR_SEARCH_MS = 5 * 60_000;

const graphFile = (dataDir: string): string => resolve(join(dataDir, 'graph.lbug'));
/** Uneven, so that two who collided on the lock do not collide again. */
const pause = (): Promise<void> => sleep(20 + 40 * Math.random());

function holderName(dataDir: string): string {
  const holder = readHolder(dataDir);
  return holder ? `process ${holder.pid}` : 'another process';
}

async function lockForWriting(dataDir: string): Promise<FolderLock> {
  const deadline = AbortSignal.timeout(WRITER_PATIENCE_MS);
  // An owner must be seen twice: the first note may be a dead one's, which a reader is about to replace.
  for (let sightings = 0; sightings < 2 && !deadline.aborted; await pause()) {
    const lock = tryLock(dataDir);
    if (lock) return lock;
    sightings = readHolder(dataDir)?.address ? sightings + 1 : 0;
  }
  throw new UsageError(
    `${dataDir} is in use by ${holderName(dataDir)}: stop it, or choose another --data folder`,
  );
}

/** Owns the folder's graph until it is closed, and meanwhile answers other processes' reads and purges. */
export async function openEmbeddedGraph(dataDir: string, logger: Logger = SILENT): Promise<Graph> {
  makeFolder(dataDir, 'use the data folder');
  const lock = await lockForWriting(dataDir);
  // Run from last to first, on closing or when a later step of opening fails.
  const undo: (() => unknown)[] = [() => lock.release()];
  const close = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    const graph = await openLadybugGraph(graphFile(dataDir), logger);
    undo.push(graph.close.bind(graph));
    const server = await serveOthers(graph);
    undo.push(() => server.stop());
    lock.announce(server.address);
    return Object.assign(graph, { close });
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * Each call, and each batch of an export, goes to the folder's owner, or else takes the lock until another wants it.
 * So readers take turns, an idle one keeps no writer out, and owners may come and go in mid-export.
 */
export async function openEmbeddedGraphReader(dataDir: string): Promise<SharedGraph> {
  if (!existsSync(dataDir) || !statSync(dataDir).isDirectory()) {
    throw new UsageError(`there is no data folder at ${dataDir}`);
  }
  const lease = new Lease(dataDir, () =>
    openLadybugGraph(existsSync(graphFile(dataDir)) ? graphFile(dataDir) : IN_MEMORY),
  );

  async function ask<Result>(request: OwnerRequest, patienceMs = READER_PATIENCE_MS): Promise<Result> {
    const keepMs = request[0] === 'entitiesNamed' ? KEPT_FOR_SEARCH_MS : 0;
    for (const deadline = AbortSignal.timeout(patienceMs); !deadline.aborted; await pause()) {
      const direct = await lease.use((graph) => answer(graph, request), keepMs);
      if (direct) return direct.result as Result;
      const address = readHolder(dataDir)?.address;
      const reply = address && (await askOwner(address, request, deadline));
      if (reply && 'error' in reply) throw new (reply.usage ? UsageError : Error)(reply.error);
      if (reply) return reply.result as Result;
    }
    throw new OutageError(`${dataDir} is in use by ${holderName(dataDir)}, which does not answer`);
  }

  return {
    state: () => ask(['state']),
    activeFacts: (including) => streamFacts((after) => ask(['factsAfter', after]), including),
    select: (cypher, parameters = {}) => ask(['query', cypher, parameters, {}]),
    query: (cypher, parameters = {}, limits = {}) =>
      ask(['query', cypher, parameters, limits], READER_PATIENCE_MS + (limits.timeoutMs ?? 0)),
    facts: (ids) => ask(['facts', ids]),
    pages: (ids) => ask(['pages', ids]),
    setVerdicts: (changes) => ask(['setVerdicts', changes]),
    writePages: (writes) => ask(['writePages', writes]),
    entitiesNamed: (lookup) => ask(['entitiesNamed', lookup]),
    factGroups: (things) => ask(['factGroups', things]),
    surestFacts: (group) => ask(['surestFacts', group]),
    setJoins: (changes) => ask(['setJoins', changes]),
    counts: () => ask(['counts']),
    findPages: (name) => ask(['findPages', name]),
    erasePage: (head) => ask(['erasePage', head]),
    scrub: () => ask(['scrub'], SCRUB_PATIENCE_MS),
    close: () => lease.end(),
  };
}
