import { expect, test } from 'vitest';
import { findFacts } from '../../src/decode/find-facts.js';
import { sentenceGroups } from '../../src/extract/sentence-groups.js';
import { pageReader, read, readerOf, starter } from '../support/encoder.js';
import { knowledgeBase, parsed, year } from '../support/pages.js';
import { taughtStarter } from '../support/training.js';

const [STUDIED, LEFT] = ['She studied at the University of Istrel.', 'She left in 1903.'];
const apart = `She studied at the [[University of Istrel]].\n\n== Later ==\n${LEFT}`;
const together = 'She studied at the [[University of Istrel]] until 1903.';

/** An extractor that takes every supplementary sentence, and adds these to every logit of P69, and of its end time. */
function adding(toFact: number, toRole: number) {
  const { spec, weights } = taughtStarter('P69');
  const outputs = {
    outputKernel: starter.weights.outputKernel.map(() => 0),
    outputBias: weights.outputBias.map(() => toFact),
    roleOutputKernel: starter.weights.roleOutputKernel.map(() => 0),
    roleOutputBias: weights.roleOutputBias.map(() => toRole),
    indicatorPolicy: Float32Array.of(0, 0, 0, 1),
    policyMix: Float32Array.of(1, 0),
  };
  return {
    spec: { ...spec, decoder: { ...spec.decoder, method: 'greedy' as const } },
    weights: { ...weights, ...outputs },
  };
}

async function studiesIn(text: string, model = starter) {
  const { document } = await read({ title: 'Runa Holm', text }, [], readerOf(model));
  return (await findFacts(document, model.spec, knowledgeBase([]))).filter(
    ({ property }) => property === 'P69',
  );
}

test('a qualifier in a supplementary sentence of another window reaches the fact, with its evidence', async () => {
  expect(await studiesIn(apart)).toMatchObject([{ qualifiers: [] }]);
  expect(await studiesIn(apart, adding(0, 12))).toMatchObject([
    { qualifiers: [{ property: 'P582', value: year(1903) }], evidence: [{ sentences: [STUDIED, LEFT] }] },
  ]);
});

test("the extractor can take back the encoder's qualifier, or its fact", async () => {
  const endsIn1903 = async (model) =>
    (await studiesIn(together, model)).map(({ qualifiers }) =>
      qualifiers.some(({ value }) => value.type === 'time'),
    );
  expect(await endsIn1903(adding(0, 0))).toEqual([true]);
  expect(await endsIn1903(adding(0, -20))).toEqual([false]);
  expect(await studiesIn(together, adding(-20, 0))).toEqual([]);
});

test('it reads only the likeliest sentences of a fact that is stated often, and can still take it back', async () => {
  const text = Array(7).fill('She studied at the [[University of Istrel]].').join('\n\n');
  const { document, states } = await pageReader(adding(0, 0)).encode(parsed({ title: 'Runa Holm', text }));
  expect(sentenceGroups(document, states, adding(0, 0).spec)).toHaveLength(4);
  expect(await studiesIn(text, adding(-20, 0))).toEqual([]);
});
