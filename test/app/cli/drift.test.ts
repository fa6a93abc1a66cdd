import { randomUUID } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { unpack } from '../../../schemas/codec.js';
import { GroupsMessage } from '../../../schemas/groups.js';
import type { Settings } from '../../../src/app/settings.js';
import { Wiring, withWiring } from '../../../src/app/wiring.js';
import { noticeLoss } from '../../../src/follow/recall.js';
import { checkUnfollowed } from '../../../src/follow/start.js';
import { run, type RunOptions } from '../../../src/app/index.js';
import { Monitor } from '../../../src/monitor/monitor.js';
import { chooseKnowledgeBase } from '../../../src/graph/pairing.js';
import { purge } from '../../../src/graph/erasure/purge.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { review } from '../../../src/graph/review/judge.js';
import { Verdicts } from '../../../src/graph/review/verdicts.js';
import { collect, message } from '../../connectors/log.contract.js';
import { wipe } from '../../connectors/neo4j/support.js';
import { attempt, factstream, linesOf, parseFacts, SAMPLE } from '../../support/cli.js';
import { exported, flags } from '../../support/deployment.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';
import { kafkaBrokers, neo4jUri } from '../../support/servers.js';

const LINES = linesOf(SAMPLE.revisions);
const PAGE_IDS = LINES.slice(0, 2).map((line) => String(JSON.parse(line).pageId));
const [first, second, nothing] = [LINES.slice(0, 3), LINES.slice(3, 4), []].map((lines) =>
  scratchFile('in.jsonl', lines.join('\n')),
) as [string, string, string];

const build = (where: Settings, input: string[], options: RunOptions = {}) =>
  run({ wikidata: SAMPLE.wikidata, train: false, device: 'wasm', ...where, input, ...options });

const filesOf = (data: string, start: string) => readdirSync(data).filter((name) => name.startsWith(start));
const remove = (data: string, start: string) =>
  filesOf(data, start).forEach((name) => rmSync(join(data, name)));

function restore(from: string, to: string, start: string) {
  remove(to, start);
  for (const name of filesOf(from, start)) cpSync(join(from, name), join(to, name));
}

const problems = (where: Settings) =>
  withWiring(where, SILENT, async (wiring) => {
    const monitor = new Monitor(await wiring.log(), await wiring.graphReader());
    await monitor.status();
    return (await monitor.health()).problems.join();
  });

const judge = (where: Settings, id: string, verdict: 'accepted' | 'rejected') =>
  withWiring(where, SILENT, async (wiring) => {
    const stores = await wiring.ownStores();
    await review({ ...stores, verdicts: new Verdicts(stores.log) }, [id], verdict);
  });

/** Data folders after the first input and after both, and what they export. */
const [early, late] = [
  { data: scratchFolder(), facts: '' },
  { data: scratchFolder(), facts: '' },
];

function copyOf({ data }: { data: string }) {
  const copy = scratchFolder();
  cpSync(data, copy, { recursive: true });
  return { data: copy };
}

beforeAll(async () => {
  await build({ data: early.data }, [first]);
  cpSync(early.data, late.data, { recursive: true });
  await build({ data: late.data }, [second]);
  for (const folder of [early, late]) folder.facts = await exported(folder);
  expect(parseFacts(late.facts).length).toBeGreaterThan(parseFacts(early.facts).length);
});

describe('a graph that is behind its log', () => {
  test('is unhealthy once its files are gone, and the next run builds it again from the log', async () => {
    const where = copyOf(early);
    expect(await problems(where)).toBe('');
    remove(where.data, 'graph.');
    expect(await problems(where)).toContain('The graph lacks what this log has built');
    expect(await build(where, [first, second])).toMatchObject({ revisions: 4, pages: 4 });
    expect([await exported(where), await problems(where)]).toEqual([late.facts, '']);
  });

  test('is brought up to date if it is an older copy, with the verdicts and purges since', async () => {
    const where = copyOf(late);
    const [purged, rejected] = PAGE_IDS.map((id) =>
      parseFacts(early.facts).find(({ evidence }) => evidence[0]!.pageId === id),
    );
    await judge(where, rejected!.id, 'rejected');
    await factstream(['purge', `samplewiki:${PAGE_IDS[0]}`, ...flags(where)]);
    await build(where, [nothing]);
    const before = await exported(where);
    restore(early.data, where.data, 'graph.lbug');
    await build(where, [nothing]);
    expect(await exported(where)).toBe(before);
    expect(
      await withWiring(where, SILENT, async (wiring) => (await wiring.graph()).facts([purged!.id])),
    ).toEqual([]);
  });

  test('is refused by a purge, which would leave the text in the right one', async () => {
    const where = copyOf(late);
    restore(early.data, where.data, 'graph.lbug');
    expect(await attempt(['purge', `samplewiki:${PAGE_IDS[0]}`, ...flags(where)])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('The graph lacks what this log has built'),
    });
  });

  test('gets its prose back, so that it can still be read again', async () => {
    const where = copyOf(early);
    remove(where.data, 'graph.lbug-prose');
    await build(where, [nothing], { property: ['P19'] });
    expect(new Set(parseFacts(await exported(where)).map(({ property }) => property))).toEqual(
      new Set(['P19']),
    );
  });

  test('stops the run if the log has dropped revisions, until it is told to rebuild from the input', async () => {
    const where = copyOf(late);
    await withWiring(where, SILENT, async (wiring) => (await wiring.log()).trim('revisions', 2));
    remove(where.data, 'graph.');
    for (let i = 0; i < 2; i++)
      await expect(build(where, [second])).rejects.toThrow(/oldest revisions.*--rebuild/);
    await build(where, [first], { rebuild: true });
    expect(await exported(where)).toBe(late.facts);
  });
});

describe("a graph that is not its log's", () => {
  test('is refused by a new log, which keeps its verdicts and reads it all again if told to take it over', async () => {
    const where = copyOf(early);
    await build(where, [nothing], { property: ['P19', 'P69', 'P569'] });
    const accepted = parseFacts(await exported(where)).find(({ property }) => property === 'P569')!;
    await judge(where, accepted.id, 'accepted');
    remove(where.data, 'log.');
    await expect(build(where, [second])).rejects.toThrow(/another log.*--rebuild/);

    await build(where, [second], { rebuild: true, property: ['P19'] });
    const wanted = parseFacts(late.facts).filter(
      ({ id, property }) => property === 'P19' || id === accepted.id,
    );
    expect(parseFacts(await exported(where)).map(({ id }) => id)).toEqual(wanted.map(({ id }) => id));
    expect(await problems(where)).toBe('');
  });

  test('is refused by an older copy of its own log', async () => {
    const where = copyOf(late);
    restore(early.data, where.data, 'log.');
    await expect(build(where, [second])).rejects.toThrow('a later state of this one');
  });
});

test('a new log and graph get the files that the data folder has read before', async () => {
  const where = copyOf(early);
  for (const store of ['log.', 'graph.']) remove(where.data, store);
  await build(where, [first]);
  expect(await exported(where)).toBe(early.facts);
});

test('a first builder starts on a topic whose oldest records have expired', async () => {
  const where = { data: scratchFolder() };
  await withWiring(where, SILENT, async (wiring) => {
    const log = await wiring.log();
    await log.append('revisions', [message('w:1', 'expired')]);
    await log.trim('revisions', 1);
  });
  await build(where, [first]);
  expect(await exported(where)).toBe(early.facts);
});

test('a first builder starts on a graph that only a purge has written', async () => {
  const where = { data: scratchFolder() };
  await withWiring(where, SILENT, async (wiring) => {
    const [log, graph] = [await wiring.log(), await wiring.graph()];
    await log.append('revisions', [{ key: '', value: Buffer.from(LINES[3]!) }]);
    const { title } = JSON.parse(LINES[3]!);
    await purge({ log, graph, buffer: wiring.localState().buffer, caches: [] }, title);
  });
  await build(where, [first]);
  expect(await exported(where)).toBe(early.facts);
});

test('a lost list of sent pages is made again from the graph, to be checked against a wiki', async () => {
  const where = copyOf(early);
  remove(where.data, 'follow.');
  await withWiring(where, SILENT, async (wiring) => {
    const ingestOfWiki = { exists: () => wiring.hasFollowStores, follows: true, canRecall: false };
    expect(() => noticeLoss(wiring.localState().checkpoints, ingestOfWiki)).toThrow('start "run" once');
  });
  await build(where, [nothing]);
  await withWiring(where, SILENT, async (wiring) => {
    const store = wiring.followStores().of('samplewiki');
    checkUnfollowed(store);
    expect(store.backlog.size().loading).toBe(3);
    expect(store.sent.get(PAGE_IDS[0]!)?.revisionId).toBe(String(JSON.parse(LINES[0]!).revisionId));
  });
});

describe('a knowledge base', () => {
  const dump = readFileSync(SAMPLE.wikidata, 'utf8');

  test('that is another has every stored page read and labelled again', async () => {
    const school = parseFacts(early.facts).find(({ property }) => property === 'P69')!.propertyLabel;
    const wikidata = scratchFile('other.json', dump.replaceAll(`"${school}"`, '"went to"'));
    const where = copyOf(early);
    expect(await build(where, [nothing], { wikidata })).toMatchObject({ revisions: 3, model: { epoch: 1 } });
    expect(await exported(where)).toBe(early.facts.replaceAll(`"${school}"`, '"went to"'));
    const groups = await withWiring(where, SILENT, async (wiring) =>
      (await collect((await wiring.log()).scan('groups'))).map(({ value }) => unpack(GroupsMessage, value)),
    );
    const labelled = groups.map(({ page, version }) => JSON.stringify([page, version]));
    expect(labelled.slice(3).sort()).toEqual(labelled.slice(0, 3).sort());
  });

  test('is the same in a packed copy', async () => {
    const identityOf = (wikidata: string) =>
      withWiring({ data: scratchFolder(), wikidata }, SILENT, async (wiring) =>
        (await wiring.knowledge.open('adopt')).identity(),
      );
    expect(await identityOf(scratchFile('copy.json.gz', gzipSync(dump)))).toBe(
      await identityOf(SAMPLE.wikidata),
    );
  });

  test('that is gone stops the run', async () => {
    const where = copyOf(early);
    rmSync(join(where.data, 'wikidata'), { recursive: true });
    await expect(build(where, [second], { wikidata: undefined })).rejects.toThrow('pass --wikidata');
  });
});

describe.skipIf(!neo4jUri)('on Neo4j', () => {
  test("a second deployment can neither retract nor purge the first one's pages", async () => {
    await wipe();
    const [one, other] = [1, 2].map(() => ({ data: scratchFolder(), neo4j: neo4jUri })) as [
      Settings,
      Settings,
    ];
    await build(one, [first]);
    const deletion = JSON.stringify({ ...JSON.parse(LINES[0]!), kind: 'delete', text: undefined });
    await expect(build(other, [scratchFile('in.jsonl', deletion)])).rejects.toThrow('a graph of its own');
    expect(await attempt(['purge', `samplewiki:${PAGE_IDS[0]}`, ...flags(other)])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('another log'),
    });
    expect(await exported(one)).toBe(early.facts);
  });

  test('a worker stops once another has changed the knowledge base', async () => {
    await wipe();
    const wiring = new Wiring({ neo4j: neo4jUri }, SILENT);
    onTestFinished(() => wiring.close());
    const [one, other] = [await wiring.graph(), await wiring.graph()];
    await chooseKnowledgeBase(one, { identity: 'a', mayBeNew: false }, SILENT);
    await chooseKnowledgeBase(other, { identity: 'b', mayBeNew: false }, SILENT);
    await expect(one.stalePages(1, 1)).rejects.toThrow('the same --wikidata');
  });

  test.skipIf(!kafkaBrokers)('a database that was wiped is filled again from Kafka', async () => {
    await wipe();
    const where = {
      data: scratchFolder(),
      neo4j: neo4jUri,
      kafka: kafkaBrokers,
      kafkaTopicPrefix: `${randomUUID()}.`,
    };
    await build(where, [first]);
    await wipe();
    await build(where, [second]);
    expect(await exported(where)).toBe(late.facts);
  });
});
