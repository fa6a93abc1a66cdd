import { expect, test } from 'vitest';
import { TRAINING_DEFAULTS } from '../../src/app/settings.js';
import { digest } from '../../src/core/identity.js';
import { mean, range } from '../../src/core/lists.js';
import type { Model } from '../../src/core/model/weights.js';
import { Random } from '../../src/core/random.js';
import { findFacts } from '../../src/decode/find-facts.js';
import { groupsOf } from '../../src/graph/page-steps.js';
import { hashed } from '../../src/graph/review/verdicts.js';
import { en } from '../../src/lang/en/index.js';
import { GivenEncoder } from '../../src/train/documents.js';
import { runRound } from '../../src/train/round.js';
import { fitsVerdictsBetter } from '../../src/train/verdict-fit.js';
import { encoder, read, readerOf, starter } from '../support/encoder.js';
import { knowledgeBase } from '../support/pages.js';

const GIVEN = ['Runa', 'Ivar', 'Anna', 'Peter', 'Elena', 'Tomas', 'Nora', 'Karl'];
const SURNAMES = ['Holm', 'Ness', 'Varga', 'Okel', 'Tanaka', 'Rossi', 'Novak', 'Meyer'];
const FIRMS = ['Halm', 'Fenco', 'Norvik', 'Brenna', 'Tollan', 'Askor', 'Veltra', 'Lindex'];
const TRADES = ['Steel', 'Bank', 'Motors', 'Foods', 'Shipping'];
/** The starter reads an employer in both. This reviewer holds that a consultant has none. */
const [WORKS, CONSULTS] = ['works for', 'is a consultant to'];
const kb = knowledgeBase([]);
/** The starter with nothing to rehearse, which halves a round's time. */
const properties = starter.spec.properties.map((one) => ({ ...one, taught: [] }));
const tuned = { ...starter, spec: { ...starter.spec, properties } };

async function employers(n: number, wording: string, model: Model = tuned) {
  const random = new Random(n);
  const [given, surname, firm, trade] = [GIVEN, SURNAMES, FIRMS, TRADES].map((names) => random.pick(names));
  const text = `${given} ${surname} ${wording} ${firm} ${trade}.`;
  const { document } = await read({ pageId: n, format: 'text', text }, [], readerOf(model));
  const facts = (await findFacts(document, model.spec, kb)).filter(({ property }) => property === 'P108');
  return { text, document, facts };
}

async function pageOf(n: number, wording: string, verdict?: string) {
  const { text, document, facts } = await employers(n, wording);
  const about = (id: string) =>
    facts
      .filter(({ subject }) => verdict && subject.id === id)
      .map((fact) => ({ ...hashed(fact), verdict, sentences: [digest(text)] }));
  return (await groupsOf(document, kb, { about }))!;
}

/** The model's confidence in each of ten texts that it has not seen, or zero. */
async function confidences(wording: string, model: Model) {
  const found = [];
  for (const n of range(100, 110))
    found.push((await employers(n, wording, model)).facts[0]?.evidence[0].confidence ?? 0);
  return found;
}

const round = async (sample) =>
  (await runRound(sample, { from: tuned, encoder, language: en, hardware: 'wasm' }, TRAINING_DEFAULTS))!;

test('with no knowledge base, eight rejections unteach their wording and leave another', async () => {
  const sample = [];
  for (const n of range(26))
    sample.push(await pageOf(n, n < 16 ? CONSULTS : WORKS, n < 8 ? 'rejected' : undefined));
  const { model, report } = await round(sample);
  expect(report).toMatchObject({ heldOutPages: 0, score: undefined, promoted: true });
  expect(Math.min(...(await confidences(CONSULTS, tuned)))).toBeGreaterThan(0.5);
  expect((await confidences(CONSULTS, model)).filter(Boolean).length).toBeLessThanOrEqual(3);
  expect(Math.min(...(await confidences(WORKS, model)))).toBeGreaterThan(0.9);

  const [contrary, unreviewed] = [[await pageOf(0, CONSULTS, 'accepted')], sample.slice(8)];
  for (const pages of [contrary, unreviewed])
    expect(await fitsVerdictsBetter(pages, model, tuned, new GivenEncoder(encoder, en))).toBe(false);
});

test('one rejection, with no other page, makes its wording less likely and does not wipe its property out', async () => {
  const { model, report } = await round([await pageOf(0, CONSULTS, 'rejected')]);
  expect(report.promoted).toBe(true);
  expect(mean(await confidences(CONSULTS, model))).toBeLessThan(mean(await confidences(CONSULTS, tuned)));
  expect(Math.min(...(await confidences(WORKS, model)))).toBeGreaterThan(0.9);
});
