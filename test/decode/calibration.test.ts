import { expect, test } from 'vitest';
import { sigmoid } from '../../src/core/odds.js';
import { UNCALIBRATED } from '../../src/decode/confidence.js';
import { decodePage } from '../../src/decode/decode-page.js';
import { fitCalibration, type Judged } from '../../src/decode/fit-calibration.js';
import { range } from '../../src/core/lists.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/core/ports/knowledge-base.js';
import { Random } from '../../src/core/random.js';
import { ref } from '../support/pages.js';
import { documentOf, specOf } from '../support/readings.js';

function drawn(count: number, chanceAt: (logit: number) => number, isExact: boolean): Judged[] {
  const random = new Random(1);
  return range(count).map(() => {
    const logit = 13 * random.next() - 5;
    return { logit, target: random.chance(chanceAt(logit)) ? 1 : 0, weight: 1, isExact };
  });
}

test('calibration finds the line that drew exact labels', () => {
  expect(fitCalibration(drawn(20_000, (logit) => sigmoid(0.7 * logit - 1), true))).toEqual({
    slope: 0.7,
    bias: -1,
  });
});

test('a knowledge base that lacks some facts, and holds some that are merely mentioned, does not flatten the line', () => {
  const held = (bias: number) => (logit: number) => 0.15 + 0.55 * sigmoid(logit + bias);
  expect(fitCalibration(drawn(20_000, held(0), false))).toEqual(UNCALIBRATED);
  expect(fitCalibration(drawn(20_000, held(-2), false)).bias).toBeLessThan(-1);
});

test('no labels change nothing, and a few change little', () => {
  expect(fitCalibration([])).toEqual(UNCALIBRATED);
  expect(fitCalibration(drawn(10, () => 0, false)).bias).toBeGreaterThanOrEqual(-0.25);
});

test("articles have their own line, and a round's line moves only what was taught", async () => {
  const line = (bias: number) => ({ slope: 1, bias });
  const spec = specOf({
    calibration: { facts: line(1), articles: line(2) },
    seen: { calibration: { facts: line(-2), qualifiers: line(0) } },
  });
  const article = documentOf(
    ['P1', 'P3'].map((property) => ({ property, value: ref('Q2'), confidence: 0.5 })),
  );
  const confidences = async (document) =>
    (await decodePage(document, spec, EMPTY_KNOWLEDGE_BASE)).outcomes.map(
      ({ statements }) => statements[0]?.fact.evidence[0]!.confidence,
    );
  expect(await confidences(article)).toEqual([0.5, 0.881]);
  // Plain text has no subject, so nothing in it is in the taught scope.
  expect(await confidences({ ...article, prose: { ...article.prose, format: 'text' } })).toEqual([
    0.731, 0.731,
  ]);
});
