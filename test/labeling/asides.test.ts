import { expect, test } from 'vitest';
import { ASIDE_LIMITS, asideViews } from '../../src/labeling/asides.js';
import { sum } from '../../src/lists.js';
import { groupsOf } from '../../src/pipeline/page-steps.js';
import { claimsOf } from '../support/claims.js';
import { analyse, item, ref, statement } from '../support/pages.js';

test('only a general model is asked about the other things on a page, each in its own sentences', async () => {
  const page = await analyse(
    { title: 'Mergers', text: '[[Tarn Mills]] bought [[Fen Looms]]. [[Dale]] was glad.' },
    [],
  );
  const others = async (general: boolean) =>
    (await claimsOf(page, general)).filter((claim) => !claim.startsWith('Mergers'));
  expect(await others(false)).toEqual([]);
  expect(await others(true)).toEqual(['Fen Looms: Tarn Mills', 'Tarn Mills: Fen Looms']);
});

test('in a plain text, what is only ever an object gets facts too, and none is given twice', async () => {
  const page = await analyse({ format: 'text', text: 'In the end Ivo Lenk founded Saltby Tide.' }, []);
  expect(await claimsOf(page, true)).toEqual(['Ivo Lenk: Saltby Tide', 'Saltby Tide: Ivo Lenk']);
});

test('the pairs of a long article are limited', async () => {
  const text = Array.from({ length: 900 }, (_, i) => `[[Mill ${i}]] bought [[Loom ${i}]].`).join(' ');
  const views = asideViews((await analyse({ title: 'Mergers', text }, [])).linked);
  expect(sum(views.map(({ candidates }) => candidates.candidates.length))).toBe(
    ASIDE_LIMITS.pairs.withSubject,
  );
});

test("a link to another name of a statement's value is labelled as that value", async () => {
  const items = [
    item('Q1', 'Runa Holm', { statements: [statement('P102', ref('Q2'))] }),
    item('Q2', 'Tide Party', { aliases: ['Party of the Tide'] }),
    item('Q3', 'Party of the Tide'),
  ];
  const page = await analyse({ title: 'Runa Holm', text: 'She joined the [[Party of the Tide]].' }, items);
  expect(groupsOf(page)).toMatchObject({ labels: [{ property: 'P102' }], stated: { P102: 1 } });
});
