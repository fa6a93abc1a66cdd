import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entityFromJson } from '../../../connectors/wikidata/entity-json.js';
import type { Fact } from '../../../schemas/fact.js';
import type { FactSelection } from '../../../src/graph/exports/selection.js';
import { contradicts, valuesAgree, wikidataStatus } from '../../../src/core/agreement.js';
import { isBefore } from '../../../src/core/time.js';
import { entity, fact } from '../../connectors/graph/writes.js';
import { item, knowledgeBase, ref, statement } from '../../support/pages.js';
import { claim, itemJson, virtualSites } from '../../support/stand-in.js';
import { runBatch, snakOf } from './quickstatements-model.js';
import { exported } from './support.js';

/** Statements are written as commands are, with short dates: `P39 Q2 P580 1995`. A `~` first makes one deprecated. */
const spelled = (line: string) =>
  line
    .replace(/(?<= )(\d{4}-\d\d-\d\d)\b(\/9)?/g, (_, day, year) => `+${day}T00:00:00Z${year ?? '/11'}`)
    .replace(/(?<= )(\d{4})\b/g, '+$1-00-00T00:00:00Z/9')
    .split(' ');

function claimsOf(lines: string[]) {
  const claims = {};
  for (const line of lines) {
    const [property, value, ...rest] = spelled(line.replace('~', ''));
    const qualifiers = {};
    while (rest.length) (qualifiers[rest.shift()!] ??= []).push(snakOf(rest.shift()!));
    const rank = line.startsWith('~') ? 'deprecated' : 'normal';
    (claims[property!] ??= []).push({ mainsnak: snakOf(value!), rank, qualifiers });
  }
  return claims;
}

type Claim = { qualifiers: Record<string, unknown[]>; references?: unknown[] };

const itemOf = (claims) => entityFromJson({ id: 'Q1', claims })!;
const BIRTHPLACE = item('P19', 'place of birth', { statements: [statement('P2302', ref('Q19474404'))] });
const EVIDENCE = { source: 'file', pageId: '1', revisionId: '1', text: '', sentences: [] };

/** Each as a run would store it beside these statements. */
function factsOf(lines: string[], claims, url?: string): Fact[] {
  return lines.map((line, i) => {
    const stated = itemOf(claimsOf([line])).statements[0]!;
    const qualifiers = Object.fromEntries(stated.qualifiers.map(({ property, value }) => [property, value]));
    return {
      ...fact(stated.value, { property: stated.property, qualifiers }),
      wikidata: wikidataStatus(stated, itemOf(claims).statements, stated.property === 'P19'),
      confidence: 1 - i / 100,
      evidence: [{ ...EVIDENCE, url }],
    };
  });
}

const batch = (facts: Fact[], claims, selection: FactSelection = {}) =>
  exported(facts, 'quickstatements', selection, knowledgeBase([itemOf(claims), BIRTHPLACE]));

// prettier-ignore
test.each<[string, string[], string[], string[], string[]]>([
  ['a new statement is whole', [], ['P39 Q2 P580 1995 P582 1999'], ['P39 Q2 P580 1995 P582 1999'], []],
  ['no second start', ['P39 Q2 P580 1995-01-03'], ['P39 Q2 P580 1995 P582 1999'], ['P39 Q2 P582 1999'], []],
  ['an end for an only term', ['P39 Q2 P580 1995'], ['P39 Q2 P582 1999'], ['P39 Q2 P582 1999'], []],
  ['a day takes a qualifier', ['P569 1950-02-03'], ['P569 1950-02-03 P276 Q3'], ['P569 1950-02-03 P276 Q3'], []],
  ['two terms on Wikidata', ['P39 Q2 P580 1990', 'P39 Q2 P580 2005'], ['P39 Q2 P580 1990 P582 1994'], [], ['several']],
  ['two terms in the text', [], ['P39 Q2 P580 1990', 'P39 Q2 P580 2005'], ['P39 Q2 P580 1990'], ['another term']],
  ['an end before the start', ['P39 Q2 P580 2005'], ['P39 Q2 P582 1994'], [], ['another term']],
  ['an end of either term', ['P39 Q2 P580 1990'], ['P39 Q2 P582 2010', 'P39 Q2 P580 2005'], [], ['conflicts', 'another term']],
  ['an unknown end', ['P39 Q2 P582 somevalue'], ['P39 Q2 P582 1999'], [], ['another term']],
  ['a poorer reading', [], ['P39 Q2 P580 1995', 'P39 Q2 P580 1995-01-03 P582 1999'], ['P39 Q2 P580 1995-01-03 P582 1999'], ['all of it']],
  ['a year beside a day', [], ['P569 1950', 'P569 1950-02-03'], ['P569 1950-02-03'], ['all of it']],
  ['another precision', ['P569 1950-02-03'], ['P569 1950 P276 Q3'], [], ['add it again']],
  ['another spelling of a year', ['P569 1950-01-01/9'], ['P569 1950 P276 Q3'], [], ['add it again']],
  ['another unit', ['P2048 +85U11573'], ['P2048 +85U3710 P585 1999'], [], ['add it again']],
  ['a deprecated value', ['~P39 Q2'], ['P39 Q2 P580 1995', 'P39 Q3'], ['P39 Q3'], ['deprecated']],
  ['no value', ['P40 novalue'], ['P40 Q2'], [], ['"no value"']],
  ['two birthplaces', [], ['P19 Q2', 'P19 Q3'], ['P19 Q2'], ['takes one value']],
  ['a known fact', ['P39 Q2'], ['P39 Q2'], [], ['has it already']],
])('%s', async (_, held, stated, commands, reasons) => {
  const claims = claimsOf(held);
  expect(await batch(factsOf(stated, claims), claims)).toEqual({
    lines: commands.map((command) => ['Q1', ...spelled(command)].join('\t')),
    leftOut: reasons.map((reason) => expect.stringContaining(reason)),
  });
});

test('a fact is checked against its item as it is now, and not as it was', async () => {
  const facts = factsOf(['P39 Q2 P580 1995 P582 1999', 'P19 Q2'], {});
  expect((await batch(facts, claimsOf(['P39 Q2 P580 1995-01-03', 'P19 Q3']))).lines).toEqual([
    'Q1\tP39\tQ2\tP582\t+1999-00-00T00:00:00Z/9',
  ]);
});

test('a live Wikibase is asked, whatever its seed says', async () => {
  const claims = { P39: [claim('Q2', 'deprecated')] };
  const { connect, settled } = virtualSites({ entities: [itemJson('Q1', 'Runa Holm', {}, { claims })] });
  const { kb } = connect({}, { ...knowledgeBase([itemOf({})]), fingerprint: () => 'seed' });
  expect(await settled(exported(factsOf(['P39 Q2', 'P39 Q3'], {}), 'quickstatements', {}, kb))).toEqual({
    lines: ['Q1\tP39\tQ3'],
    leftOut: [expect.stringContaining('deprecated')],
  });
});

test('a statement that names a merged item is not made again', async () => {
  const [written, renamed] = ['P39 Q9', 'P39 Q2'].map((line) => claimsOf([line]));
  const kb = { ...knowledgeBase([itemOf(written)]), subjects: knowledgeBase([itemOf(renamed)]).subjects };
  expect((await exported(factsOf(['P39 Q2 P580 1995'], renamed), 'quickstatements', {}, kb)).lines).toEqual(
    [],
  );
});

test('known and conflicting facts are written when asked for, with their reference', async () => {
  const claims = claimsOf(['P39 Q2 P580 1995-01-03', 'P19 Q2']);
  const facts = factsOf(['P39 Q2 P580 1995', 'P19 Q3'], claims, 'https://news.example/a');
  expect((await batch(facts, claims, { wikidataStatus: ['known', 'conflicts'] })).lines).toEqual([
    'Q1\tP19\tQ3\tS854\t"https://news.example/a"',
    'Q1\tP39\tQ2\tS854\t"https://news.example/a"',
  ]);
});

test('names with no item are counted, as facts and as qualifiers', async () => {
  const [base, jo] = [factsOf(['P39 Q2'], {})[0]!, entity('local:wiki:7:Jo')];
  const qualified = { ...base, qualifiers: [{ property: 'P1365', propertyLabel: 'replaces', value: jo }] };
  expect(await batch([qualified, { ...base, value: jo }, { ...base, subject: jo }], {})).toEqual({
    lines: ['Q1\tP39\tQ2'],
    leftOut: ['fact', 'fact', 'qualifier'].map((what) => `${what}: a name in it has no item`),
  });
});

test('no batch damages an item, run once or twice, and each fact is written or counted', async () => {
  const times = ['1990', '1990-05-06', '1995', '2005'];
  const line = (odd: string[]) =>
    fc
      .tuple(
        fc.constantFrom(
          'P39 Q2',
          'P39 Q2',
          'P39 Q3',
          'P569 1990',
          'P569 1990-05-06',
          'P2048 +5',
          'P2048 +5U3',
        ),
        ...['P580', 'P582'].map((key) =>
          fc.constantFrom('', '', ...[...times, ...odd].map((t) => ` ${key} ${t}`)),
        ),
      )
      .map((parts) => parts.join(''));
  const held = fc
    .tuple(fc.constantFrom('', '', '', '~'), line(['somevalue', '1995-01-01/9']))
    .map((p) => p.join(''));
  const read = (property: string, claim) =>
    itemOf({ [property]: [{ ...claim, rank: 'normal' }] }).statements[0]!;
  let written = 0;

  const isSafe = async (heldLines: string[], stated: string[]) => {
    const before = claimsOf(heldLines);
    const facts = factsOf(stated, before, 'https://news.example/a');
    const { lines, leftOut } = await batch(facts, before);
    const after = runBatch(before, lines);
    written += lines.length;
    expect(lines.length + leftOut.length).toBe(facts.length);
    expect(runBatch(after, lines)).toEqual(after);
    for (const [property, claims] of Object.entries<Claim[]>(after))
      for (const claim of claims.filter(({ references }) => references)) {
        const [old, { value, qualifiers }] = [
          before[property]?.[claims.indexOf(claim)],
          read(property, claim),
        ];
        expect(claim).toMatchObject({ ...old, rank: 'normal' });
        expect(Object.values(claim.qualifiers).filter((snaks) => snaks.length > 1)).toEqual([]);
        expect(claims.filter((other) => valuesAgree(read(property, other).value, value))).toEqual([claim]);
        const [start, end] = ['P580', 'P582'].map((key) => qualifiers.find((q) => q.property === key)?.value);
        expect(Boolean(start && end && isBefore(end, start))).toBe(false);
        // What was added comes from a fact that the whole statement agrees with.
        const sources = facts.filter((one) => !one.qualifiers.some((q) => contradicts(qualifiers, q)));
        for (const added of qualifiers.filter((q) => !old?.qualifiers[q.property]))
          expect(sources.flatMap((one) => one.qualifiers)).toContainEqual(expect.objectContaining(added));
      }
  };
  await fc.assert(
    fc.asyncProperty(fc.array(held, { maxLength: 3 }), fc.array(line([]), { maxLength: 5 }), isSafe),
    {
      seed: 1,
      numRuns: 1000,
    },
  );
  expect(written).toBeGreaterThan(500);
});
