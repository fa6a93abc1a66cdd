import { expect, test } from 'vitest';
import { fitCalibration, UNCALIBRATED } from '../../src/decoding/confidence.js';
import { range } from '../../src/lists.js';
import { sigmoid } from '../../src/model/estimator/logistic.js';
import { Random } from '../../src/random.js';

test('calibration finds the line that drew the labels', () => {
  const random = new Random(1);
  const judged = range(20_000).map(() => {
    const logOdds = 8 * random.next();
    return { logOdds, target: random.chance(sigmoid(0.5 * logOdds - 1)) ? 1 : 0, weight: 1 };
  });
  expect(fitCalibration(judged)).toEqual({ slope: expect.closeTo(0.5, 1), bias: expect.closeTo(-1, 1) });
});

test('with no labels it changes nothing, and labels that are all right leave it finite', () => {
  expect(fitCalibration([])).toEqual(UNCALIBRATED);
  const { slope, bias } = fitCalibration(range(500).map((i) => ({ logOdds: i / 10, target: 1, weight: 1 })));
  expect([slope > 0 && slope < 5, bias > 0 && bias < 5]).toEqual([true, true]);
});
