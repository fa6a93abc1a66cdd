import { lastValueFrom } from 'rxjs';
import { expect, test } from 'vitest';
import { unpack } from '../../../schemas/codec.js';
import { GroupsMessage } from '../../../schemas/groups.js';
import { entityKey } from '../../../src/graph/joins/records.js';
import { parsePage } from '../../../src/graph/page-steps.js';
import { adoptJoins } from '../../../src/graph/review/adopt-joins.js';
import { joinEntities, undoJoin } from '../../../src/graph/review/join-entities.js';
import { review } from '../../../src/graph/review/judge.js';
import { restatePages } from '../../../src/graph/review/restate.js';
import { Verdicts } from '../../../src/graph/review/verdicts.js';
import { parseRevision } from '../../../src/parse/revision.js';
import { relabel } from '../../../topologies/relabel.js';
import { entity, exported, fact, said } from '../../connectors/graph/writes.js';
import { collect, texts } from '../../connectors/log.contract.js';
import { SPEC } from '../../support/documents.js';
import { modelFiles } from '../../support/models.js';
import { item, knowledgeBase, ref, statement } from '../../support/pages.js';
import { line, openPipeline } from '../../support/pipeline.js';
import { toyReader } from '../../support/toy-encoder.js';

const page = (pageId: number, text: string) => line(text, { pageId, format: 'text' });
const [RUNA, RITA] = ['Runa Holm', 'Rita Lind'].map((name) => `local:w:person:${name}`);

/** The toy model reads "in Fen" as a birthplace, and finds no other fact. */
async function open(items = [], log?) {
  const pipeline = await openPipeline(log);
  const ports = Object.assign(pipeline.ports, { reader: toyReader(), kb: knowledgeBase(items) });
  const files = modelFiles();
  if (!log)
    await ports.models.adopt({
      ...files,
      spec: { ...files.spec, properties: SPEC.properties, roles: SPEC.roles },
    });
  const reviewer = { ...ports, verdicts: new Verdicts(ports.log) };
  const desk = { ...reviewer, reading: async () => reviewer };
  return {
    ...pipeline,
    desk,
    join: (one, other, join, by = 'Anna') => joinEntities(desk, { one, other }, join, by),
    drain: () =>
      lastValueFrom(
        relabel(ports, () => true),
        { defaultValue: undefined },
      ),
    /** Each fact's thing, value and verdict. */
    told: async () =>
      (await exported(ports.graph, { rejected: true }))
        .map(({ subject, value, verdict }) =>
          [subject.canonical ?? subject.id, value.label, verdict].join(' ').trim(),
        )
        .sort(),
  };
}

test('a merge keeps verdicts, holds no name, reaches a graph that is built again, and is undone in its turn', async () => {
  const world = await open();
  const pages = [page(1, 'Runa Holm was born in Fen.'), page(2, 'Rita Lind was born in Dale.')];
  await world.run(...pages);
  const wrong = (await exported(world.ports.graph)).find(({ subject }) => subject.id === RUNA)!;
  await review(world.desk, [wrong.id], 'rejected', { reviewer: 'Anna' });
  expect(await world.join('runa holm', RITA, 'same')).toMatchObject([
    { canonical: RITA },
    { canonical: RITA },
  ]);
  const merged = [`${RITA} Dale`, `${RITA} Fen rejected`];
  expect(await world.told()).toEqual(merged);
  expect(texts(await collect(world.raw.scan('verdicts'))).join()).not.toMatch(/Runa|Rita/i);

  const rebuilt = await open([], world.raw);
  await rebuilt.drain();
  await rebuilt.run(...pages);
  expect(await rebuilt.told()).toEqual(merged);

  await world.join('Runa Holm', 'Rita Lind', 'apart', 'Bo');
  expect(await undoJoin(world.desk, 'Anna')).toBeUndefined();
  await undoJoin(world.desk, 'Bo');
  expect(await world.told()).toEqual(merged);
  await undoJoin(world.desk, 'Anna');
  expect(await world.told()).toEqual([`${RITA} Dale`, `${RUNA} Fen rejected`]);
  expect(await undoJoin(world.desk, 'Anna')).toBeUndefined();
});

test("a page's namesake gets an id of its own, which takes its verdicts along and back", async () => {
  const world = await open();
  await world.run(page(1, 'Runa Holm was born in Fen.'), page(2, 'Runa Holm was born in Dale.'));
  const dale = (await exported(world.ports.graph)).find(({ value }) => value.label === 'Dale')!;
  await review(world.desk, [dale.id], 'accepted');
  await expect(world.join('Runa Holm', 'runa holm', 'apart')).rejects.toThrow('name the page');
  await expect(world.join('Rita Lind', { page: 'w:2' }, 'apart')).rejects.toThrow(
    'has no entity "Rita Lind"',
  );

  const own = 'local:w:2:Runa Holm';
  expect(await world.join('Runa Holm', { page: 'w:2' }, 'apart')).toMatchObject([{ id: RUNA }, { id: own }]);
  await world.run(
    line('Runa Holm was born in Dale. It rained.', { pageId: 2, format: 'text', timestamp: '2024-02-02' }),
  );
  expect(await world.told()).toEqual([`${own} Dale accepted`, `${RUNA} Fen`]);
  await expect(world.join('Runa Holm', 'Dale', 'same')).rejects.toThrow(
    /Several things.*local:w:2:Runa Holm/,
  );

  await world.join('Runa Holm', { page: 'w:2' }, null);
  expect(await world.told()).toEqual([`${RUNA} Dale accepted`, `${RUNA} Fen`]);
  await expect(world.join('Fen', 'Dale', null)).rejects.toThrow('No reviewer has merged');
});

const edit = (pageId: number, text: string, day = 2) =>
  line(text, { pageId, format: 'text', timestamp: `2024-02-0${day}` });

test('a merge follows both its names through edits, and is cleared or undone under all their ids', async () => {
  const world = await open();
  await world.run(page(1, 'Runa Holm was born in Fen.'), page(2, 'Rita Lind was born in Dale.'));
  await world.join('Runa Holm', 'Rita Lind', 'same');
  await world.run(edit(1, 'Runa Berit Holm was born in Fen. Ivar Holm was born in Orla.'));
  await world.run(edit(2, 'Lind was born in Dale.'));
  const [berit, ivar, lind] = ['person:Runa Berit Holm', 'person:Ivar Holm', '2:Lind'].map(
    (id) => `local:w:${id}`,
  );
  const merged = [`${ivar} Orla`, `${berit} Dale`, `${berit} Fen`];
  expect(await world.told()).toEqual(merged);

  await world.join('Lind', 'Runa Berit Holm', null, 'Bo');
  const parted = [`${lind} Dale`, `${ivar} Orla`, `${berit} Fen`];
  expect(await world.told()).toEqual(parted);
  await undoJoin(world.desk, 'Bo');
  expect(await world.told()).toEqual(merged);
  await undoJoin(world.desk, 'Anna');
  await world.drain();
  expect(await world.told()).toEqual(parted);
});

test('a merge of a short name does not pass to another fuller form of it', async () => {
  const world = await open();
  await world.run(page(1, 'Rita Lind was born in Fen.'), page(2, 'Lind was born in Dale.'));
  await world.join('Lind', RITA, 'same');
  await world.run(edit(2, 'Tove Lind was born in Dale.'));
  expect(await world.told()).toEqual([`${RITA} Fen`, 'local:w:person:Tove Lind Dale']);
});

test('names stay apart, and merged with an item, when one is read as another kind or in full', async () => {
  const world = await open([item('Q2', 'Dale')]);
  const first = [
    'Runa Holm was born in Fen.',
    'Runa Berit Holm was born in Dale.',
    'Ivar Ness was born in Orla Bay.',
  ];
  await world.run(...first.map((text, n) => page(n + 1, text)));
  await world.join('Runa Holm', 'Runa Berit Holm', 'apart');
  await world.join('Orla Bay', 'Q2', 'same');
  await world.run(edit(1, 'Runa Berit Tove Holm was born in Fen.'), edit(3, 'Orla Bay was born in Fen.'));
  expect(await world.told()).toEqual([
    'Q2 Fen',
    'local:w:person:Runa Berit Holm Dale',
    'local:w:person:Runa Berit Tove Holm Fen',
  ]);
  expect(world.ports.verdicts.joins.itemOf(entityKey('local:w:person:Orla Bay'))).toBe('Q2');
});

test("a page's namesake stays apart under a fuller name, and on the page that its text moves to", async () => {
  const world = await open();
  await world.run(page(1, 'Runa Holm was born in Fen.'), page(2, 'Runa Holm was born in Dale.'));
  await world.join('Runa Holm', { page: 'w:2' }, 'apart');
  await world.run(
    edit(3, 'Runa Holm was born in Dale.'),
    line('', { pageId: 2, kind: 'delete', timestamp: '2024-02-02' }),
  );
  expect(await world.told()).toEqual(['local:w:3:Runa Holm Dale', `${RUNA} Fen`]);
  await world.run(edit(3, 'Runa Berit Holm was born in Dale.', 3));
  expect(await world.told()).toEqual(['local:w:3:Runa Berit Holm Dale', `${RUNA} Fen`]);
  await world.join('Runa Berit Holm', { page: 'w:3' }, null);
  expect(await world.told()).toEqual(
    ['Dale', 'Fen'].map((place) => `local:w:person:Runa Berit Holm ${place}`),
  );
});

test("a lone surname's merge follows its text to another page, and no merge passes to a namesake", async () => {
  const world = await open();
  const births = ['Rita Lind was born in Fen.', 'Lind was born in Dale.', 'Rita Lind was born in Orla.'];
  await world.run(...births.map((text, n) => page(n + 1, text)));
  await world.join('Lind', RITA, 'same');
  await world.run(edit(4, births[1]), edit(2, ''), edit(5, 'Lind was born in Bay.'));
  await world.join('Rita Lind', { page: 'w:3' }, 'apart');
  expect(await world.told()).toEqual([
    'local:w:3:Rita Lind Orla',
    'local:w:5:Lind Bay',
    `${RITA} Dale`,
    `${RITA} Fen`,
  ]);
});

test('a new log takes over what a graph has merged and kept apart, and it can be cleared', async () => {
  const [old, fresh] = [await open([item('Q2', 'Fen')]), await open()];
  const births = ['Runa Holm was born in Fen.', 'Rita Lind was born in Dale.', 'Runa Holm was born in Orla.'];
  await old.run(...births.map((text, n) => page(n + 1, text)));
  await old.join('Runa Holm', { page: 'w:3' }, 'apart');
  await old.join(RUNA, RITA, 'same');
  await old.join('Q2', 'Dale', 'same');
  const adopted = await old.told();

  const ports = { ...old.desk, log: fresh.ports.log, verdicts: new Verdicts(fresh.ports.log) };
  const desk = { ...ports, reading: async () => ports };
  for (let start = 0; start < 2; start++) await adoptJoins(desk);
  expect(await collect(fresh.ports.log.read('verdicts'))).toHaveLength(3);
  await restatePages(desk, ['w:3']);
  expect(await old.told()).toEqual(adopted);
  expect(desk.verdicts.joins.itemOf(entityKey('local:w:place:Dale'))).toBe('Q2');
  for (const other of [RITA, { page: 'w:3' }]) await joinEntities(desk, { one: RUNA, other }, null, 'Anna');
  expect(await old.told()).toEqual([`${RITA} Dale`, `${RUNA} Fen`, `${RUNA} Orla`]);
});

test("a name that is merged with an item is labelled with that item's statements", async () => {
  const world = await open([
    item('Q1', 'Rita Lind', { statements: [statement('P19', ref('Q2'))] }),
    item('Q2', 'Fen'),
  ]);
  await world.run(page(1, 'Runa Holm was born in Fen.'), page(2, 'Rita Lind was born in Dale.'));
  const labels = async () => {
    await world.drain();
    const messages = (await collect(world.raw.scan('groups'))).map(({ value }) =>
      unpack(GroupsMessage, value),
    );
    return messages
      .findLast(({ page }) => page.pageId === '1')!
      .groups!.labels.map(({ property }) => property);
  };
  expect(await labels()).toEqual([]);
  await world.join('q1', 'Runa Holm', 'same');
  expect([await labels(), await world.told()]).toEqual([['P19'], ['Q1 Dale', 'Q1 Fen']]);
  await world.join('Runa Holm', 'Q1', null);
  expect(await labels()).toEqual([]);
});

test('verdicts on ids of format 1 go over to the new ids, also where the model misses the fact', async () => {
  const { ports, desk, told } = await open();
  const text = 'Runa Holm was born in Fen, far from Dale.';
  const old = (name: string) => entity(`local:w:1:${name}`, name);
  const [misread, missed] = [
    ['P19', 'Fen'],
    ['P551', 'Dale'],
  ].map(([property, place]) =>
    fact(old(place!), { subject: old('Runa Holm'), property, evidence: [said(text, 0.75)] }),
  );
  await ports.graph.writePages([{ ...parsePage(parseRevision(page(1, text))), facts: [misread!, missed!] }]);
  await review(desk, [misread!.id], 'rejected');
  await review(desk, [missed!.id], 'accepted');

  for (let pass = 0; pass < 2; pass++) {
    await restatePages(desk, ['w:1']);
    expect(await told()).toEqual([`${RUNA} Fen rejected`, `${RUNA} Dale accepted`].sort());
  }
  expect(await collect(ports.log.read('verdicts'))).toHaveLength(6);
  expect(await ports.graph.facts([misread!.id])).toMatchObject([
    { status: 'retracted', verdict: 'rejected', subject: { canonical: RUNA } },
  ]);
});
