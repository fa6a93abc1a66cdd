import { expect, test } from 'vitest';
import { range } from '../../src/core/lists.js';
import { reportRelations } from '../../src/monitor/relation-report.js';
import { ref } from '../support/pages.js';

const page = (n: number) => ({
  things: [{ value: ref('a') }, { value: ref(`b${n % 7}`) }],
  labels: [{ subject: 0, property: 'r', value: 1 }],
});
const score = (recalled: number, wanted = 10) => ({
  properties: [{ property: 'r', found: wanted, right: recalled, wanted, recalled }],
});
const promoted = (epoch: number, own) => ({ event: 'promoted', epoch, round: { score: own } });
const report = (pages: number, history, properties = [{ id: 'r' }]) =>
  reportRelations({
    relations: [{ id: 'r', property: 'r', known: 9 }],
    pages: range(pages).map(page),
    spec: { properties },
    history,
    written: new Map([['r', 30]]),
  })[0];

test('a fact that many pages state is found once', () => {
  expect(report(20, [promoted(2, score(10))])).toEqual({
    ...{ relation: 'r', known: 9, found: 7, pages: 20, written: 30 },
    ...{ f1: 1, heldOut: 10, needsExamples: false, advice: 'enough' },
  });
});

test.each([
  ['no sentence has a known fact', 0, [], []],
  ['not learned yet', 2, [], []],
  ['learned from few pages', 19, [promoted(2, score(10))], undefined],
  ['too few to score it', 20, [promoted(2, score(4, 4))], undefined],
  ['its score is low', 20, [promoted(2, score(5))], undefined],
])('it asks for examples: %s', (reason, pages, history, properties) => {
  expect(report(pages, history, properties)).toMatchObject({
    needsExamples: true,
    advice: `add examples: ${reason}`,
  });
});

test.each([
  [[{ event: 'amended' }], 0.5],
  [[{ event: 'refused', round: { score: score(1), servingScore: score(0) } }], 0],
  [[{ event: 'rolled-back', restores: 2 }], 1],
  [[{ event: 'imported' }], null],
])("after %j the score is the serving model's", (later, f1) => {
  expect(report(20, [promoted(2, score(10)), promoted(3, score(5)), ...later]).f1).toBe(f1);
});
