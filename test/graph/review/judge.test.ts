import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { openSqliteLog } from '../../../connectors/embedded/sqlite-log.js';
import { webApp } from '../../../src/app/web/app.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { review, undo, undoable } from '../../../src/graph/review/judge.js';
import { StaleViewError } from '../../../src/graph/review/standing.js';
import { Verdicts } from '../../../src/graph/review/verdicts.js';
import { entity, fact, write, writePage, year } from '../../connectors/graph/writes.js';
import { scratchFolder } from '../../support/scratch.js';

const bare = fact(entity('Q2'));
const dated = fact(entity('Q2'), { qualifiers: { P582: year(1903) } });
const other = fact(entity('Q3'));
const ids = [bare.id, dated.id, other.id];
let log, graph;

beforeAll(async () => {
  graph = await openEmbeddedGraph(scratchFolder());
  await writePage(graph, write('1', 1, [bare, dated, other]));
});
afterAll(() => graph.close());
beforeEach(async () => {
  log = openSqliteLog(join(scratchFolder(), 'log'));
  await graph.setVerdicts(ids.map((id) => ({ id, verdict: null })));
  return () => log.close();
});

/** Each call is another process's, which knows only what the log tells it. */
const ports = () => ({ log, graph, verdicts: new Verdicts(log) });
const judge = (reviewer: string, { id }, verdict, seen?) =>
  review(ports(), [id], verdict, { reviewer, seen });
const stored = async () => (await graph.facts(ids)).map(({ verdict }) => verdict ?? null);

test('a verdict on a stale view is refused with whose stands, though that one be inherited or the same', async () => {
  await judge('Anna', dated, 'accepted', null);
  for (const [one, verdict] of [
    [dated, 'rejected'],
    [dated, 'accepted'],
    [dated, null],
    [bare, 'rejected'],
  ])
    await expect(judge('Bo', one, verdict, null)).rejects.toMatchObject({
      message: expect.stringMatching(/: Anna accepted it on \d{4}-\d\d-\d\d at/),
      standing: { fact: dated.id, verdict: 'accepted', by: 'Anna' },
    });
  expect(await stored()).toEqual(['accepted', 'accepted', null]);
  await expect(undo(ports(), 'Bo')).rejects.toThrow('Bo has nothing to undo');
});

test('of two reviewers who judge at once, one is refused, and the graph has the verdict of the other', async () => {
  const verdicts = ['accepted', 'rejected'];
  const ends = await Promise.allSettled(verdicts.map((verdict) => judge(verdict, other, verdict, null)));
  expect(ends.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  const winner = verdicts[ends.findIndex(({ status }) => status === 'fulfilled')];
  expect(ends.find(({ reason }) => reason).reason.standing).toMatchObject({ by: winner, verdict: winner });
  expect(await stored()).toEqual([null, null, winner]);
});

test('a clearing that is sent twice spares the verdict that the fact then inherits', async () => {
  await judge('Anna', dated, 'accepted');
  await judge('Bo', bare, 'accepted');
  const clear = (turn: string) =>
    review(ports(), [bare.id], null, { reviewer: 'Bo', seen: 'accepted', turn });
  await clear('first');
  expect((await clear('first')).facts).toMatchObject([{ id: bare.id, standing: { by: 'Anna' } }]);
  expect(await stored()).toEqual(['accepted', 'accepted', null]);
  await clear('second');
  expect(await stored()).toEqual([null, null, null]);
});

test("a reviewer's own verdicts never make a view stale", async () => {
  await judge('Anna', bare, 'rejected', null);
  await judge('Anna', dated, 'accepted', null);
  expect(await stored()).toEqual(['rejected', 'accepted', null]);
});

test.each([['accepted'], [undefined]])(
  'overturning, having seen %s, says whose verdict gave way, and undoing puts it back as hers',
  async (seen) => {
    await judge('Anna', other, 'accepted');
    expect((await judge('Bo', other, 'rejected', seen)).overturned).toMatchObject([{ by: 'Anna' }]);
    expect((await undo(ports(), 'Bo')).facts).toMatchObject([
      { verdict: 'accepted', standing: { by: 'Anna' } },
    ]);
    await undo(ports(), 'Anna');
    expect(await stored()).toEqual([null, null, null]);
  },
);

test.each([['rejected'], [null]])('undo leaves a later %s of another alone, and goes on', async (verdict) => {
  await judge('Anna', bare, 'accepted');
  await judge('Cia', other, 'rejected');
  await judge('Anna', other, 'accepted');
  await judge('Bo', other, verdict);
  const refused = await undo(ports(), 'Anna').catch((error) => error);
  expect(refused).toBeInstanceOf(StaleViewError);
  expect(refused.standing).toMatchObject({ by: 'Bo', verdict });
  expect(await undoable(ports(), 'Anna')).toMatchObject([{ id: bare.id }]);
  await undo(ports(), 'Anna');
  expect(await stored()).toEqual([null, null, verdict]);
});

test('a verdict that is sent twice is undone once, and a list is undone whole', async () => {
  await review(ports(), [dated.id, other.id], 'rejected', { reviewer: 'Anna' });
  await judge('Anna', other, 'rejected');
  await undo(ports(), 'Anna');
  expect(await stored()).toEqual([null, null, null]);
});

test('the outcome names every reading that a verdict reaches, and any of them can clear it', async () => {
  const states = ({ facts }) => Object.fromEntries(facts.map(({ id, verdict }) => [id, verdict ?? null]));
  expect(states(await judge('Anna', bare, 'rejected'))).toEqual({
    [bare.id]: 'rejected',
    [dated.id]: 'rejected',
  });
  expect(states(await judge('Anna', dated, null))).toEqual({ [bare.id]: null, [dated.id]: null });
  await undo(ports(), 'Anna');
  expect(await stored()).toEqual(['rejected', 'rejected', null]);
});

test('the API refuses a stale view with 409, and undoes after a restart', async () => {
  const ask = async (name: string, body: object) => {
    const app = webApp({ log, graph, logger: SILENT }, { names: [], stallSeconds: 60, assets: new Map() });
    const response = await app.request(`/api/${name}`, {
      method: 'POST',
      headers: { host: 'localhost', 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    return [response.status, await response.json()];
  };
  const [given, standing] = [{ id: other.id, verdict: 'rejected', seen: null }, { by: 'Anna' }];
  const judged = [{ id: other.id, verdict: 'rejected', standing }];
  expect(await ask('verdict', { ...given, reviewer: 'Anna' })).toMatchObject([200, { facts: judged }]);
  expect(await ask('verdict', { ...given, reviewer: 'Bo' })).toMatchObject([409, { standing }]);
  expect(await ask('standings', { ids: [other.id] })).toMatchObject([200, judged]);
  expect(await ask('undoable', { reviewer: 'Bo' })).toEqual([200, []]);
  expect(await ask('undo', { reviewer: 'Anna' })).toMatchObject([200, { facts: [{ id: other.id }] }]);
  expect(await stored()).toEqual([null, null, null]);
});
