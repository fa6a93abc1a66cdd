import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Connection, Database } from '@ladybugdb/core';
import { beforeEach, expect, it, onTestFinished } from 'vitest';
import { readHolder, tryLock } from '../../../connectors/embedded/folder-lock.js';
import { openEmbeddedGraph, openEmbeddedGraphReader } from '../../../connectors/embedded/graph.js';
import { pack } from '../../../schemas/codec.js';
import { GRAPH_FORMAT } from '../../../schemas/graph.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import { column, entity, exported, fact, said, write, writePage, year } from '../graph/writes.js';

const CHILD = fileURLToPath(new URL('graph-writer.mjs', import.meta.url));
const page = write('1', 1, [fact(entity('Q2'))]);
const ONE_FACT = { pages: 1, facts: { active: 1, rejected: 0, retracted: 0 } };

let dataDir: string;
beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), 'factstream-owner-'));
  return () => rmSync(dataDir, { recursive: true });
});

/** Resolves once the child has acknowledged `count` of the writes. It goes on with the rest, and never closes. */
async function startWriter(writes: unknown[], count: number): Promise<ChildProcess> {
  const child = spawn(process.execPath, [CHILD, dataDir], { stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin.end(JSON.stringify(writes));
  for await (const line of createInterface(child.stdout)) if (Number(line) >= count) return child;
  throw new Error('the writer ended early');
}

async function kill(child: ChildProcess): Promise<void> {
  child.kill('SIGKILL');
  await once(child, 'exit');
}

it('refuses a second writer, and serves readers through the first, then without it', async () => {
  const owner = await startWriter([page], 1);
  const refusal = await openEmbeddedGraph(dataDir).catch((error: Error) => error);
  expect(refusal).toBeInstanceOf(UsageError);
  expect((refusal as Error).message).toContain(`process ${owner.pid}`);

  const reader = await openEmbeddedGraphReader(dataDir);
  const served = await exported(reader);
  expect(served).toHaveLength(1);
  expect(await reader.query('RETURN $n AS n', { n: 2 })).toEqual([{ n: 2 }]);
  await expect(reader.query('MATCH (n) DETACH DELETE n')).rejects.toThrow(UsageError);

  await kill(owner);
  expect(JSON.stringify(await exported(reader))).toBe(JSON.stringify(served));
});

it('answers only those who can read the token', async () => {
  const graph = await openEmbeddedGraph(dataDir);
  onTestFinished(() => graph.close());
  const url = `http://127.0.0.1:${readHolder(dataDir)?.address?.port}`;
  const headers = { authorization: 'Bearer guess' };
  expect((await fetch(url, { method: 'POST', headers, body: '["counts"]' })).status).toBe(401);
  if (process.platform !== 'win32') expect(statSync(join(dataDir, 'graph.owner')).mode & 0o777).toBe(0o600);
  await graph.close();
});

it('lets several readers and a writer arrive at once', async () => {
  await kill(await startWriter([page], 1));
  const counts = [1, 2, 3, 4].map(async () => (await openEmbeddedGraphReader(dataDir)).counts());
  const graph = await openEmbeddedGraph(dataDir);
  await graph.close();
  expect(await Promise.all(counts)).toEqual([ONE_FACT, ONE_FACT, ONE_FACT, ONE_FACT]);
});

it('makes a writer wait for a reader', async () => {
  const lock = tryLock(dataDir)!;
  const opening = openEmbeddedGraph(dataDir);
  setImmediate(() => lock.release());
  const graph = await opening;
  expect((await writePage(graph, page)).written).toBe(true);
  await graph.close();
});

it('keeps the graph open after a search, until a writer or a reader wants it, or its folder is removed', async () => {
  const [reader, other] = [await openEmbeddedGraphReader(dataDir), await openEmbeddedGraphReader(dataDir)];
  const lookUp = () => reader.entitiesNamed({ words: [], ids: ['Q2'] });
  expect(await lookUp()).toEqual([]);
  await sleep(200);
  expect(readHolder(dataDir)).toEqual({ pid: process.pid });

  const graph = await openEmbeddedGraph(dataDir);
  await writePage(graph, page);
  await graph.close();
  expect(await lookUp()).toHaveLength(1);
  expect(await other.counts()).toEqual(ONE_FACT);
  await expect.poll(() => readHolder(dataDir)).toBeUndefined();

  expect(await lookUp()).toHaveLength(1);
  for (const name of readdirSync(dataDir)) rmSync(join(dataDir, name));
  await sleep(200);
  expect(await lookUp()).toEqual([]);
  await reader.close();
});

it('keeps every acknowledged write, and no part of another, when its owner is killed in mid-write', async () => {
  const factsAt = (revision: number): ReturnType<typeof fact>[] =>
    Array.from({ length: 20 }, (_, index) =>
      fact(entity(`Q${revision + index}`), {
        qualifiers: { P580: year(2000 + revision + index) },
        evidence: [said(`Revision ${revision}.`), said('Always.', 1 / revision)],
      }),
    );
  for (const first of [1, 101, 201]) {
    const writes = Array.from({ length: 99 }, (_, index) =>
      write('1', first + index, factsAt(first + index)),
    );
    await kill(await startWriter(writes, 8));
    const log = join(dataDir, 'graph.lbug.wal');
    if (first > 100 && existsSync(log)) appendFileSync(log, Buffer.from([1, 0, 0]));

    const graph = await openEmbeddedGraph(dataDir);
    const revision = Number((await graph.stalePages(2, 1))[0]?.version.revisionId);
    const ids = factsAt(revision).map(({ id }) => id);
    const facts = await exported(graph);
    const related = await column(graph, 'MATCH ()-[r:RELATED]->() RETURN r.factId');
    await graph.close();
    expect(revision).toBeGreaterThanOrEqual(first + 7);
    expect(facts.map(({ id }) => id)).toEqual(ids.sort());
    expect(related.sort()).toEqual(ids);
    for (const { evidence, qualifiers } of facts) {
      expect(evidence.map(({ text }) => text)).toEqual(['Always.', `Revision ${revision}.`]);
      expect(qualifiers).toHaveLength(1);
    }
  }
});

it('leaves no byte of superseded or suppressed prose in its files', async () => {
  const graph = await openEmbeddedGraph(dataDir);
  const second = write('1', 2, [fact(entity('Q2'), { evidence: [said('Secret.')] })]);
  const onDisk = ({ prose }: typeof page): boolean =>
    readdirSync(dataDir)
      .filter((name) => /sqlite(-wal)?$/.test(name))
      .some((name) => readFileSync(join(dataDir, name)).includes(pack(prose)));
  await writePage(graph, page);
  await writePage(graph, second);
  expect(onDisk(second)).toBe(true);
  await writePage(graph, write('1', 2, [], { kind: 'suppress' }));
  expect([page, second].map(onDisk)).toEqual([false, false]);
  await graph.close();
});

it('scrubs a folder of any name with no owner, and clears what a killed scrub left', async () => {
  const folder = join(dataDir, process.platform === 'win32' ? "it's [a]" : "it's [a]*? \\ {b,c}");
  const graph = await openEmbeddedGraph(folder);
  await writePage(graph, page);
  await graph.close();
  const draft = join(folder, 'graph.lbug-rewrite');
  mkdirSync(draft);
  writeFileSync(join(draft, 'graph'), 'half a copy');

  const reader = await openEmbeddedGraphReader(folder);
  expect(await reader.scrub()).toBe(true);
  expect([await reader.counts(), existsSync(draft)]).toEqual([ONE_FACT, false]);
});

it('reads a folder with no graph as empty, and refuses one that is missing', async () => {
  expect(await exported(await openEmbeddedGraphReader(dataDir))).toEqual([]);
  expect(existsSync(join(dataDir, 'graph.lbug'))).toBe(false);
  await expect(openEmbeddedGraphReader(join(dataDir, 'absent'))).rejects.toThrow(UsageError);
});

it('refuses a file that is no graph, and gives the folder up again', async () => {
  writeFileSync(join(dataDir, 'graph.lbug'), 'not a database'.repeat(1000));
  await expect(openEmbeddedGraph(dataDir)).rejects.toThrow(/^cannot open the graph .+$/);
  expect(readHolder(dataDir)).toBeUndefined();
});

it('refuses a newer format', async () => {
  await (await openEmbeddedGraph(dataDir)).close();
  const database = new Database(join(dataDir, 'graph.lbug'), 2 ** 26, true, false, 2 ** 30);
  const connection = new Connection(database);
  [connection.querySync(`MATCH (m:Meta) SET m.format = ${GRAPH_FORMAT + 1}`)].flat()[0]?.close();
  connection.closeSync();
  database.closeSync();
  await expect(openEmbeddedGraph(dataDir)).rejects.toThrow(/newer factstream/);
});
