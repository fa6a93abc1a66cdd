import { expect, test } from 'vitest';
import { readModelFolder } from '../../../connectors/files/model-folder.js';
import { attempt, demo, factstream, fixedModel, parseFacts, statusOf } from '../../support/cli.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';

const text =
  "'''Ula Fennimore''' (born 3 March 1880) was a surveyor.\n\n== Early life ==\nShe was born in [[Yarrowby]].";
const page = () => scratchFile('ula.wiki', text);
const bornSince1900 = (strength: number | string) =>
  scratchFile('rules.jsonl', JSON.stringify({ property: 'P569', type: 'range', min: 1900, strength }));

test('a round ships a learned decoder inside its model', async () => {
  const { decoder } = readModelFolder((await demo()).model).spec;
  expect(decoder.learned?.weights['triple logit']).toBeGreaterThan(0);
}, 300_000);

test('extract --explain shows a fact, and a near miss with the constraint that kept it out', async () => {
  const args = [
    'extract',
    page(),
    '--explain',
    '--constraints',
    bornSince1900('hard'),
    ...(await fixedModel()),
  ];
  const shown = await factstream(args);
  expect(shown).toMatch(
    /^\+ Ula Fennimore — place of birth: Yarrowby +\(extractor .*, decoder .*\)\n +\S+ “She was born in Yarrowby.”/m,
  );
  expect(shown).toMatch(
    /^- Ula Fennimore — date of birth: .*near miss.*\n +! range:P569 \(user, strength 100\) keeps this out$/m,
  );
  const lines = (await factstream([...args, '--json']))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.map(({ property, accepted }) => [property, accepted])).toEqual([
    ['P19', true],
    ['P569', false],
  ]);
}, 300_000);

test('new constraints reach the pages that are stored, and a fact lists what it still breaks', async () => {
  const where = ['--data', scratchFolder()];
  const run = [...['run', '--no-train', '--input', page()], ...(await fixedModel()), ...where];
  const violations = async (...more: string[]) => {
    await factstream([...run, ...more]);
    return parseFacts(await factstream(['export', ...where]))
      .filter(({ property }) => property === 'P569')
      .map(({ violations }) => violations);
  };
  expect(await violations('--constraints', bornSince1900(0.01))).toEqual([['range:P569']]);
  expect(
    JSON.parse(
      await factstream([
        'query',
        'MATCH (f:Fact) WHERE size(f.violations) > 0 RETURN f.violations AS broken',
        ...where,
      ]),
    ),
  ).toEqual([{ broken: ['range:P569'] }]);
  expect(await violations('--constraints', bornSince1900('hard'))).toEqual([]);
  expect(await violations()).toEqual([]);
  expect(await statusOf(where)).toMatchObject({ model: { epoch: 3 } });
}, 300_000);

test('a wrong constraint is refused with its line', async () => {
  expect(await attempt(['run', '--input', page(), '--constraints', bornSince1900('strong')])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('rules.jsonl line 1: "strength" must be'),
  });
});
