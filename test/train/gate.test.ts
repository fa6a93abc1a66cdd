import { expect, test } from 'vitest';
import type { LabelledPage } from '../../schemas/groups.js';
import { unlabelledPage } from '../../src/label/label-page.js';
import { range } from '../../src/core/lists.js';
import { calibrate } from '../../src/train/calibration.js';
import { decoderExamples } from '../../src/train/decoder-lessons.js';
import { isNoWorse } from '../../src/train/gate.js';
import { scoreHeldOut } from '../../src/train/held-out.js';
import { Targets } from '../../src/train/targets.js';
import { ref, year } from '../support/pages.js';
import { documentOf, specOf, type Read } from '../support/readings.js';

const [spec, targets] = [specOf(), new Targets([])];

/** Things are numbered from Q1, which is 0, as they come. The knowledge base has one value of P1 and of P3: thing 1. */
function reread(reads: Read[], qualifiers: LabelledPage['labels'][number]['qualifiers'] = [], more = {}) {
  const document = documentOf(reads);
  const page = unlabelledPage(document, 'Runa');
  page.things[0]!.stated = { P1: 1, P3: 1 };
  const statedRoles = qualifiers.map(({ role }) => role);
  page.labels = ['P1', 'P3'].map((property) => ({
    subject: 0,
    property,
    value: 1,
    mains: [0],
    qualifiers,
    statedRoles,
  }));
  return { page: { ...page, ...more }, document };
}
const scoreOf = (page: ReturnType<typeof reread>, taught = spec) =>
  scoreHeldOut([page], spec, taught, targets);

test('held-out F1 counts what the labels speak of, in the taught properties', async () => {
  const right: Read = { value: ref('Q2'), roles: [['P580', year(1900)]] };
  const start = [{ role: 'P580', thing: 2 }];
  const [unlabelled, untaught] = ['P2', 'P3'].map((property) => ({ property, value: ref('Q3') }));
  expect(await scoreOf(reread([right, unlabelled!, untaught!], start))).toEqual({
    triples: 1,
    qualifiers: 1,
    properties: [{ property: 'P1', found: 1, right: 1, wanted: 1, recalled: 1 }],
  });
  expect(await scoreOf(reread([right, { ...right, value: ref('Q3') }], start))).toEqual({
    triples: 2 / 3,
    qualifiers: 2 / 3,
    properties: [{ property: 'P1', found: 2, right: 1, wanted: 1, recalled: 1 }],
  });
});

test('a relation that is read backwards scores nothing', async () => {
  expect(await scoreOf(reread([{ subject: ref('Q2'), value: ref('Q1') }]))).toMatchObject({ triples: 0 });
});

test('and counts against one that is read both ways', async () => {
  const both = [{ value: ref('Q2') }, { subject: ref('Q2'), value: ref('Q1') }];
  expect(await scoreOf(reread(both))).toMatchObject({ triples: 2 / 3 });
});

test('with no label in a taught scope there is no score, and the gate stays shut', async () => {
  const score = await scoreOf(reread([{ value: ref('Q2') }]), specOf({ seen: { taught: ['other'] } }));
  expect([score, isNoWorse(score, score)]).toEqual([undefined, false]);
});

test("a round lowers a line that runs high, and leaves the starter's alone", () => {
  const reads = [
    { value: ref('Q2'), confidence: 0.99 },
    { value: ref('Q3'), confidence: 0.7 },
  ];
  const own = specOf({ calibration: { articles: { slope: 1, bias: 0.1 } } });
  const fitted = calibrate(
    range(100).map(() => reread(reads, [], { annotated: ['P1'] })),
    own,
    [0],
    targets,
  );
  const [[{ calibration }], [taught, ...others]] = [fitted.properties, own.properties];
  expect(fitted).toEqual({ ...own, properties: [{ ...taught, calibration }, ...others] });
  expect(calibration!.facts.bias).toBeLessThan(-1);
});

const targetsOf = (reads: Read[], sieve?) =>
  decoderExamples(reread(reads, [{ role: 'P580', thing: 2 }]), spec, targets, sieve).map(({ atoms }) =>
    atoms.map(({ label }) => label?.target),
  );

test("the decoder's examples are the taught subjects' hypotheses, with their labels", () => {
  const reads: Read[] = [
    { value: ref('Q2'), roles: [['P580', year(1900)]] },
    { value: ref('Q3'), confidence: 0.3 },
    { subject: ref('Q3'), value: ref('Q4') },
  ];
  expect(targetsOf(reads)).toEqual([[1, 0, 1]]);
});

test('under a noise filter, a label that the reader saw nothing of makes no negative for the decoder', () => {
  const reads: Read[] = [{ property: 'P3', value: ref('Q2') }, { value: ref('Q3') }];
  expect([targetsOf(reads), targetsOf(reads, (page) => page)]).toEqual([
    [[undefined, 0]],
    [[undefined, undefined]],
  ]);
});
