import { expect, test } from 'vitest';
import { range } from '../../src/lists.js';
import { Random } from '../../src/random.js';
import { BagLearner, logSumExp, mentionLogits } from '../../src/model/screen/bag-network.js';
import { pairsOf } from '../../src/model/screen/pair-cues.js';
import { sightFillers, sightPairs, weighFillers, weighPairs } from '../../src/model/screen/screen.js';
import { TokenizedPage } from '../../src/model/screen/tokens.js';
import { shortlist } from '../../src/model/shortlist.js';
import { ScreenTraining } from '../../src/model/training/screen-training.js';
import { canTeachAfresh, nextSpec } from '../../src/model/training/signatures.js';
import { Targets } from '../../src/model/training/targets.js';
import { growModel } from '../../src/model/weights.js';
import { clustersOf } from '../../src/model/word-clusters.js';
import { groupsOf } from '../../src/pipeline/page-steps.js';
import { analyse, item, ref, statement, year } from '../support/pages.js';

test('one telling mention earns a label, and the others learn to say nothing', () => {
  const random = new Random(1);
  const weights = {
    cues: new Float32Array(256 * 8),
    outputs: new Float32Array(9).map(() => random.next() - 0.5),
    width: 8,
  };
  const idle = () => ({ cues: Int32Array.from(range(6), () => 10 + 200 * random.next()), naming: 0 });
  const telling = { cues: Int32Array.of(1, 2, 3, 4, 5, 6), naming: 0 };
  const learner = new BagLearner(weights, random);
  for (const i of range(4000))
    learner.step(
      {
        bags: [idle(), i % 2 ? telling : idle(), idle()],
        targets: [{ output: 0, target: i % 2, weight: 1 }],
      },
      1,
    );
  const [[told, ...others]] = mentionLogits(weights, [telling, idle(), idle()], [0]);
  expect(told).toBeGreaterThan(2);
  expect(logSumExp(others)).toBeLessThan(-2);
});

const COUNCILS = ['Dale', 'Fen', 'Orla', 'Tarn', 'Saltby'].map((name, i) =>
  item(`Q${i + 2}`, `${name} Council`),
);
const FILLER = 'She sailed to [[Lunsby]] with [[Jo Derr]]. '.repeat(6);

/** Her term's end stands too far from the office for any group to hold both. */
function councillor(i: number) {
  const [won, lost] = [COUNCILS[i % 5]!, COUNCILS[(i + 1 + (i % 3)) % 5]!];
  const [start, end, other] = [1900 + i, 1910 + i + (i % 7), 1905 + i];
  const sentences = [
    `She joined the [[${won.title}]] in ${start}.`,
    `She ran for the [[${lost.title}]] in ${other} and lost.`,
  ];
  const text = `'''Runa Holm''' was a teacher. ${(i % 2 ? sentences : sentences.reverse()).join(' ')} ${FILLER}She gave up her seat in ${end}.`;
  const statements = [statement('P39', ref(won.id), { P580: year(start), P582: year(end) })];
  return analyse({ title: 'Runa Holm', text }, [item('Q1', 'Runa Holm', { statements }), ...COUNCILS]);
}

async function screenAfter(isDropped: () => boolean, afresh = false) {
  const pages = await Promise.all(
    range(60).map(async (i) => ({ ...groupsOf(await councillor(i))!, subject: `Q10${i}` })),
  );
  const spec = nextSpec(pages, undefined);
  const model = growModel(spec, undefined, new Random(1));
  const training = new ScreenTraining(model, pages, new Targets(spec, pages), new Random(1));
  training.start(afresh);
  training.finish(isDropped);
  const { candidates } = await councillor(75);
  const page = new TokenizedPage(candidates, true);
  const pairs = weighPairs(model, page, sightPairs(model, page, pairsOf(page)));
  const fillers = weighFillers(model, page, sightFillers(model, page, pairs));
  const shown = (referent: number) =>
    candidates.referents[referent]!.name || candidates.referents[referent]!.value.time.slice(1, 5);
  return pairs
    .filter(({ logit }) => logit > 0)
    .map((pair) => [
      shown(pair.referent),
      ...fillers.flatMap((one) =>
        one.pair === pair && one.logit > 0 ? `${one.role} ${shown(one.referent)}` : [],
      ),
    ]);
}

test.each([false, true])(
  'the screen tells an office from an attempt at one, and finds a qualifier far down the page (afresh: %s)',
  async (afresh) => {
    expect(await screenAfter(() => false, afresh)).toEqual([['Dale Council', 'P580 1975', 'P582 1990']]);
  },
);

test('it learns no role from the labels that the filter dropped', async () => {
  expect((await screenAfter(() => true)).flatMap(([, ...roles]) => roles)).toEqual([]);
});

test('a page with no sentence has nothing to screen', async () => {
  const spec = nextSpec([], undefined);
  const page = { referents: [], sentences: [], candidates: [] };
  expect(shortlist(growModel(spec, undefined, new Random(1)), page)).toEqual([]);
});

test('a screen starts afresh only from many pages, which teach all that it knew', async () => {
  const page = groupsOf(await councillor(1))!;
  const pages = range(200).map((i) => ({ ...page, subject: `Q10${i}` }));
  const spec = nextSpec(pages, undefined);
  const wider = { ...spec, properties: [...spec.properties, { ...spec.properties[0]!, id: 'P69' }] };
  expect([undefined, spec, wider].map((serving) => canTeachAfresh(pages, serving))).toEqual([
    true,
    true,
    false,
  ]);
  expect(canTeachAfresh(pages.slice(1), undefined)).toBe(false);
});

test('words of like meaning share their clusters', () => {
  const coarse = (word: string) => clustersOf(word).coarse;
  expect(coarse('graduated')).toBe(coarse('graduating'));
  expect([coarse('guitarist') === coarse('graduated'), coarse('zzqx')]).toEqual([false, 0]);
});
