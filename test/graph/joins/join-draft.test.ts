import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy, range } from '../../../src/core/lists.js';
import { JoinDraft } from '../../../src/graph/joins/join-draft.js';
import { MOST_NAMESAKES } from '../../../src/graph/joins/resolve.js';
import { entity, year } from '../../connectors/graph/writes.js';
import { firm, mention, named, person, relation, ruling } from '../../support/names.js';

/** Joins whose records are stored between calls, as a graph stores them. */
class Joins {
  readonly stored = new Map<string, string>();
  readonly standings = new Map();
  reads = 0;

  async change(work: (draft: JoinDraft) => Promise<void>) {
    const draft = new JoinDraft(async (keys) => {
      this.reads += keys.length;
      return keys.flatMap((id) => (this.stored.has(id) ? [{ id, state: this.stored.get(id)! }] : []));
    });
    await work(draft);
    const { created, updated, dropped } = draft.records.changes();
    for (const { id, state } of [...created, ...updated]) this.stored.set(id, state);
    for (const id of dropped) this.stored.delete(id);
    for (const [id, standing] of draft.standings) this.standings.set(id, standing);
    return this;
  }

  write(pageId: unknown, facts, source = 'wiki') {
    return this.change((draft) => draft.take([{ page: { source, pageId: String(pageId) }, facts }]));
  }

  get named() {
    return [...this.standings].filter(([id, { isNamed }]) => isNamed && id !== 'Q1').sort();
  }

  /** The ids of each thing. */
  get things() {
    const groups = groupBy(this.named, ([id, { sameAs = id }]) => sameAs);
    return [...groups.values()].map((group) => group.map(([id]) => id).sort()).sort();
  }
}

/** Each on a page of its own. */
async function joined(entities) {
  const joins = new Joins();
  for (const [n, one] of entities.entries()) await joins.write(n, [one.property ? one : mention(one)]);
  return joins;
}

const titled = (title: string) => ({ ...person(title.split(' (')[0]!), id: `local:wiki:title:${title}` });

test.each([
  [[firm('Halm Robotics Inc.'), firm('HALM ROBOTICS'), firm('Halm'), firm('Halm Robotics, Incorporated')]],
  [[firm('The Nordvik Group'), firm('Nordvik'), firm('Nordvik’s')]],
  [[firm('Istrel LLC'), firm('Istrel Group'), firm('Istrel Corporation'), firm('Istrel')]],
  [[firm('Holm & Lind Ltd'), firm('Holm and Lind Limited')]],
  [[firm('Dale Water Board', 'DWB'), firm('D.W.B.')]],
  [[firm('Dale-Mart Stores Inc.'), firm('Dalemart')]],
  [[firm('Istrel.com Inc.'), firm('Istrel')]],
  [[firm('Ivar Ness Company', 'Ness'), firm('Ness')]],
  [[firm('NordvikLindHolm', 'NLH', 'Nordvik'), firm('NLH'), firm('Nordvik')]],
  [[firm('Lind Holm Shipping', 'Lind Holm'), firm('Lind Holm')]],
  [[firm('U.S. Tide Organisation'), firm('Tide Organization')]],
  [[firm('Istrel'), named('product', 'Istrel'), named('other', 'ISTREL')]],
  [[firm('Istrel Ferries', 'Istrel'), named('product', 'Istrel')]],
  [[person('Bob Holm'), person('Robert T. Holm')]],
  [[person('Runa B. Holm'), person('Dr. Runa Holm'), person('Runa Berit Holm')]],
  [[person('Runa Holm', '1970-03-04'), person('Runa Holm', '1970'), person('Rúna Holm')]],
  [[titled('Runa Holm (poet)'), person('Runa Holm')]],
])('these are one thing: %#', async (entities) => {
  const { named } = await joined(entities.toReversed());
  const canonicals = new Set(named.map(([id, { sameAs = id }]) => sameAs));
  expect(canonicals.size).toBe(1);
  expect(named.every(([, { joined }]) => joined)).toBe(true);
});

test.each([
  ['kinds', [firm('Halm'), named('place', 'Halm')]],
  ['two firms that a name may be short for', [firm('Halm Robotics'), firm('Halm Foods'), firm('Halm')]],
  ['legal forms', [firm('Halm AB'), firm('Halm GmbH'), firm('Halm')]],
  ['a holding company', [firm('Halm Holding AB'), firm('Halm AB')]],
  ['a whole name', [firm('Halm AB'), firm('Halm Robotics')]],
  ['a branch', [firm('Halm Robotics'), firm('Halm Robotics Europe')]],
  ['a branch in a country', [firm('Halm New Zealand', 'Halm'), firm('Halm')]],
  ['a common noun', [firm('Tide'), named('other', 'tide')]],
  ['a product that no page calls the firm by', [firm('Istrel Ferries'), named('product', 'Istrel')]],
  ['a word for any body', [firm('Dale Water Board', 'Board'), firm('Board')]],
  ['an alias that is not made from the name', [firm('Halm Robotics', 'Istrel'), firm('Istrel')]],
  ['a common first word', [firm('Bank of Dale'), firm('Bank')]],
  ['initials that no page explains', [firm('Dale Water Board'), firm('DWB')]],
  ['birth dates', [person('Runa Holm', '1970'), person('Runa Holm', '1931'), person('Runa Holm')]],
  ['middle names', [person('Runa B. Holm'), person('Runa Tove Holm')]],
  ['generations', [person('Ivar Ness'), person('Ivar Ness Jr.')]],
  ['articles', [titled('Runa Holm (poet)'), titled('Runa Holm (rower)')]],
  [
    'founding years',
    ['Halm Robotics', 'Halm'].map((name, n) => relation(firm(name), 'P571', year(1900 + n))),
  ],
])('namesakes stay apart by %s', async (_, entities) => {
  expect((await joined(entities)).things).toHaveLength(entities.length);
});

test('a short name goes to the one firm that its pages call so, and to neither of two', async () => {
  const [short, robotics] = [firm('Halm'), firm('Halm Robotics', 'Halm')];
  expect((await joined([short, robotics, firm('Halm Foods')])).things).toContainEqual([
    short.id,
    robotics.id,
  ]);
  expect((await joined([short, robotics, firm('Halm Foods', 'Halm')])).things).toHaveLength(3);
});

test('a short name passes over the parts of a firm, and goes to the name that only adds a filler', async () => {
  const [short, whole] = [firm('Halm'), firm('Halm Industries')];
  const { things } = await joined([short, whole, firm('Halm Foods'), firm('Halm Europe', 'Halm')]);
  expect(things.filter(({ length }) => length > 1)).toEqual([[short.id, whole.id]]);
});

test('a firm stands for the product of its name, and one of another date parts none of its names', async () => {
  const [plain, full, product] = [firm('Istrel'), firm('Istrel AB'), named('product', 'The Istrel')];
  expect((await joined([product, plain])).standings.get(product.id).sameAs).toBe(plain.id);
  const dated = [plain, product].map((one, n) => relation(one, 'P571', year(1900 + n)));
  expect((await joined([...dated, full])).things).toEqual([[plain.id, full.id], [product.id]]);
});

test('a firm is not the one that owns it, nor one of another source', async () => {
  expect((await joined([relation(firm('Halm Robotics'), 'P127', firm('Halm'))])).things).toHaveLength(2);
  const elsewhere = { ...firm('HALM'), id: 'local:news:organization:HALM' };
  expect((await (await joined([firm('Halm')])).write(1, [mention(elsewhere)], 'news')).things).toHaveLength(
    2,
  );
});

test('an entity is of the kind that most pages take it for', async () => {
  const kinds = ['other', 'other', 'other', 'place', 'organization', 'organization'];
  const { standings } = await joined(kinds.map((kind) => ({ ...entity('Q7'), kind })));
  expect(standings.get('Q7').kind).toBe('organization');
});

test('a name that is kept apart takes no other with it, and a merge leads through a name that is gone', async () => {
  const [full, plain, short, other] = ['Halm Robotics Inc.', 'Halm Robotics', 'Halm', 'Istrel'].map((name) =>
    firm(name),
  );
  const joins = await joined([full, plain, short, other]);
  await joins.change((draft) => draft.rule([ruling(short, full, 'apart')]));
  expect(joins.things).toEqual([[short!.id], [plain!.id, full!.id], [other!.id]].sort());
  await joins.change((draft) =>
    draft.rule([ruling(short, firm('Gone'), 'same'), ruling(firm('Gone'), other, 'same')]),
  );
  expect(joins.things).toContainEqual([short!.id, other!.id]);
});

test('a crowd of namesakes joins nobody, and parts what was joined until it thins', async () => {
  const spellings = range(MOST_NAMESAKES + 1).map((n) => firm(`Halm${'-'.repeat(n + 1)}Robotics`));
  const joins = await joined([firm('Halm'), ...spellings]);
  expect(joins.things).toHaveLength(spellings.length + 1);
  expect((await joins.write(1, [])).things).toHaveLength(1);
});

test('a page reads no more records among a hundred firms of its first word than among three', async () => {
  const readsAmong = async (count: number) => {
    const joins = await joined([firm('Halm'), ...range(count).map((n) => firm(`Halm W${n}`))]);
    joins.reads = 0;
    return (await joins.write('new', [firm('Halm Robotics'), firm('HALM')].map(mention))).reads;
  };
  expect(await readsAmong(100)).toBe(await readsAmong(3));
});

test('the joins depend on what the pages say last, and nothing is left when all is taken back', async () => {
  const entities = [
    ...[
      'Halm',
      'HALM',
      'Halm AB',
      'Halm Robotics',
      'Halm Robotics Inc.',
      'Halm Robotics Ltd',
      'Halm Foods',
      'HR',
    ].map((name) => firm(name)),
    firm('Halm Robotics', 'HR', 'Halm'),
    firm('Halm Foods', 'Halm'),
    firm('Halm Industries'),
    firm('Halm Robotics Works', 'Halm Robotics'),
    ...(['product', 'other'] as const).map((kind) => named(kind, 'Halm')),
    ...['', '1970', '1970-03-04', '1931'].map((born) => person('Runa Holm', born)),
    ...['person', 'place'].map((kind) => ({ ...titled('Runa Holm'), kind })),
  ];
  const any = fc.constantFrom(...entities);
  const facts = fc.array(
    fc.oneof(
      any.map(mention),
      any.map(mention),
      fc.tuple(any, any).map(([a, b]) => relation(a, 'P127', b)),
      fc.tuple(any, fc.nat(1)).map(([one, n]) => relation(one, 'P571', year(1900 + n))),
    ),
    { maxLength: 3 },
  );
  const step = fc.oneof(
    { weight: 5, arbitrary: fc.record({ key: fc.nat(5), facts }) },
    fc
      .tuple(
        fc.shuffledSubarray(entities.slice(0, 8), { minLength: 2, maxLength: 2 }),
        fc.constantFrom('same', 'apart', null),
      )
      .map(([[a, b], join]) => ({ key: [a!.id, b!.id].sort().join(), change: ruling(a, b, join) })),
  );
  const take = async (joins: Joins, steps) => {
    for (const { key, facts, change } of steps)
      await (change ? joins.change((draft) => draft.rule([change])) : joins.write(key, facts));
    return joins;
  };
  const converges = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 25 }), async (steps) => {
    const last = [...new Map(steps.map((one) => [one.key, one])).values()].reverse();
    const joins = await take(new Joins(), steps);
    expect(joins.named).toEqual((await take(new Joins(), last)).named);
    await take(
      joins,
      last.map(({ key, change }) => ({ key, facts: [], change: change && { ...change, join: null } })),
    );
    expect(joins.stored).toEqual(new Map());
  });
  await fc.assert(converges, { seed: 19, numRuns: 60 });
});
