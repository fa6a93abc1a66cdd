import type { AnnotatedText } from '../../corpora/annotated-text.js';
import { hyperRedTexts } from '../../corpora/hyperred.js';
import { lessonsOf } from '../../corpora/lessons.js';
import { withFoundSpans, withGivenSpans, type LinkedText } from '../../corpora/linked-text.js';
import type { Located } from '../../corpora/located.js';
import { valueKey } from '../../facts/identity.js';
import { sortedUnion } from '../../lists.js';
import { trainModel } from '../../pipeline/train-model.js';
import type { Report } from '../benchmark.js';
import { decodeText, Matches, matchRows, thingKey, type ExtractionEvaluation } from '../extraction.js';
import { limited } from '../sampling.js';

const SPANS = {
  given: async (text: AnnotatedText): Promise<LinkedText> => withGivenSpans(text),
  found: (text: AnnotatedText): Promise<LinkedText> => withFoundSpans(text),
};

/** HyperRED: which qualified facts does a sentence state? */
export async function evaluateHyperRed(lines: Located[], evaluation: ExtractionEvaluation): Promise<Report> {
  const { tensors, settings, seeds, dev, limit, onStep } = evaluation;
  const parts = hyperRedTexts(lines);
  const [train, test] = [limited(parts.train, limit), dev ? parts.dev : parts.test];
  const facts = train.flatMap(({ facts }) => facts);
  const annotation = {
    properties: sortedUnion([facts.map(({ property }) => property)]),
    roles: sortedUnion(facts.map(({ qualifiers }) => qualifiers.map(({ property }) => property))),
  };
  const runs = seeds.map(() => new Map<string, Matches>());
  for (const [spans, link] of Object.entries(SPANS)) {
    const lessons = (await Promise.all(train.map(link))).flatMap((linked) => lessonsOf(linked, annotation));
    for (const [i, seed] of seeds.entries()) {
      onStep(`Training with spans ${spans}, seed ${seed}`);
      const model = await trainModel(lessons, tensors, { ...settings, seed });
      const [triples, quintuples] = [new Matches(), new Matches()];
      for (const linked of await Promise.all(test.map(link))) {
        const found = (await decodeText(linked, model, tensors)).flatMap(({ subject, findings }) =>
          findings.map(({ property, value, qualifiers }) => ({
            triple: `${subject.id}|${property}|${valueKey(value)}`,
            qualifiers: qualifiers.map(({ property, value }) => `${property}|${valueKey(value)}`),
          })),
        );
        const wanted = linked.text.facts.map(({ subject, property, value, qualifiers }) => ({
          triple: `${thingKey(linked, subject)}|${property}|${thingKey(linked, value)}`,
          qualifiers: qualifiers.map(({ property, value }) => `${property}|${thingKey(linked, value)}`),
        }));
        const qualified = (facts: typeof found): string[] =>
          facts.flatMap(({ triple, qualifiers }) => qualifiers.map((qualifier) => `${triple}|${qualifier}`));
        triples.add(
          found.map(({ triple }) => triple),
          wanted.map(({ triple }) => triple),
        );
        quintuples.add(qualified(found), qualified(wanted));
      }
      runs[i]?.set(`Qualified, spans ${spans}`, quintuples).set(`Triples, spans ${spans}`, triples);
    }
  }
  return {
    caption:
      `Micro-averaged, in percent, on ${test.length} sentences after training on ${train.length}. A qualified fact is a ` +
      'triple with one qualifier, and a found span counts if it shares half its length with the marked one.',
    rows: matchRows(runs),
  };
}
