import { expect, test } from 'vitest';
import { valueKey } from '../../src/facts/identity.js';
import { CANDIDATE_LIMITS } from '../../src/labeling/candidates.js';
import { labelPage } from '../../src/labeling/label-page.js';
import { PageFeatures } from '../../src/model/features.js';
import { analyse, item, ref, statement, year } from '../support/pages.js';

const TEXT =
  "'''Mira Okel''' is a sculptor from [[Saltby]]. She studied at the [[University of Brenna]]. The winters were hard. " +
  'Rents were high. She earned a [[doctorate]] in 1903. She taught in [[Norwick]] in 1910.';
const SUBJECT = item('Q1', 'Mira Okel', {
  statements: [
    statement('P31', ref('Q5')),
    statement('P21', ref('Q6581072')),
    statement('P69', ref('Q2'), { P512: ref('Q3'), P582: year(1903), P812: ref('Q99') }),
  ],
});
const OTHERS = [
  item('Q2', 'University of Brenna'),
  item('Q3', 'Doctorate'),
  item('Q4', 'Saltby'),
  item('Q7', 'Norwick'),
];

test('a label gives roles to qualifiers that stand three sentences from the main one', async () => {
  const { candidates } = await analyse({ title: 'Mira Okel', text: TEXT }, [SUBJECT, ...OTHERS]);
  const { labels, stated, subjectTypes, sentences, referents } = labelPage(candidates, SUBJECT)!;
  expect({ stated, subjectTypes }).toEqual({ stated: { P31: 1, P21: 1, P69: 1 }, subjectTypes: ['Q5'] });
  expect(labels).toMatchObject([{ property: 'P69', statedRoles: ['P512', 'P582', 'P812'] }]);
  expect(sentences[candidates.candidates[labels[0]!.candidate]!.main]?.position).toBe(1);
  expect(
    labels[0]!.roles.map(({ role, sentence, referent }) => [
      role,
      sentences[sentence]?.position,
      valueKey(referents[referent]!.value),
    ]),
  ).toEqual([
    ['P512', 4, 'Q3'],
    ['P582', 4, valueKey(year(1903))],
  ]);
});

test('a page that states none of the statements teaches nothing', async () => {
  const { candidates } = await analyse({ title: 'Mira Okel', text: 'She likes [[Saltby]].' }, [
    SUBJECT,
    ...OTHERS,
  ]);
  expect(candidates.candidates).toHaveLength(1);
  expect(labelPage(candidates, SUBJECT)).toBeUndefined();
});

test("deleting the subject's statements leaves the model's input unchanged", async () => {
  const inputOf = async (subject: typeof SUBJECT) => {
    const { candidates } = await analyse({ title: 'Mira Okel', text: TEXT }, [subject, ...OTHERS]);
    return candidates.candidates.map((candidate) =>
      new PageFeatures(candidates).views(candidate, candidate.supplementary),
    );
  };
  const input = await inputOf(SUBJECT);
  expect(input).toHaveLength(6);
  expect(await inputOf({ ...SUBJECT, statements: [] })).toEqual(input);
});

test('candidates are capped for a value and for a page, and items come before bare names', async () => {
  const filler = Array.from({ length: CANDIDATE_LIMITS.perPage + 200 }, (_, i) => `She met Ann X${i} there.`);
  const text = [...filler, ...Array(10).fill('She liked [[Saltby]].')].join(' ');
  const { candidates: page } = await analyse({ title: 'Mira Okel', text }, [SUBJECT, ...OTHERS]);
  const ofSaltby = page.candidates.filter(({ referent }) => page.referents[referent]?.name === 'Saltby');
  expect(page.candidates).toHaveLength(CANDIDATE_LIMITS.perPage);
  expect(ofSaltby.map(({ occurrence }) => occurrence)).toEqual([0, 1]);

  expect(page.sentences.length).toBeLessThan(CANDIDATE_LIMITS.perPage + 100);

  const short = await analyse({ title: 'Mira Okel', text: 'She liked [[Saltby]]. '.repeat(10) }, [
    SUBJECT,
    ...OTHERS,
  ]);
  expect(short.candidates.candidates).toHaveLength(CANDIDATE_LIMITS.perValue);
});
