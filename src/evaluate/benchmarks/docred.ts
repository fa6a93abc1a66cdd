import { z } from 'zod';
import type { Value } from '../../../schemas/value.js';
import { joined, type AnnotatedText } from '../annotated-text.js';
import type { Report } from '../benchmark.js';
import { Matches, predictFacts, type ExtractionEvaluation, type Tuple } from '../extraction.js';
import { parseRecord, type CorpusRecord } from '../corpus-record.js';
import { limited, part } from '../sampling.js';

const index = z.int().nonnegative();

/** A document of DocRED (Yao et al. 2019) or Re-DocRED (Tan et al. 2022). */
const DocRedDocument = z.object({
  title: z.string(),
  sents: z.array(z.array(z.string())),
  vertexSet: z.array(z.array(z.object({ sent_id: index, pos: z.tuple([index, index]) }))),
  labels: z.array(z.object({ h: index, r: z.string(), t: index })),
});
type DocRedDocument = z.infer<typeof DocRedDocument>;

/** The starter is tuned on all that comes before these shares of Re-DocRED's dev file. */
const PARTS = { dev: [0.5, 0.6], test: [0.6, 1] } as const;

const documentsIn = (file: CorpusRecord): DocRedDocument[] =>
  parseRecord(z.array(DocRedDocument).min(1), file, "in DocRED's format");

function textOf({ title, sents, vertexSet, labels }: DocRedDocument): AnnotatedText {
  const mentions = vertexSet.flatMap((own, thing) =>
    own.map(({ sent_id: sentence, pos: [start, end] }) => ({ sentence, start, end, thing })),
  );
  return {
    title,
    sentences: sents.map((tokens, i) =>
      joined(
        tokens,
        mentions.filter(({ sentence }) => sentence === i),
      ),
    ),
    facts: labels.map(({ h, r, t }) => ({ subject: h, property: r, value: t, qualifiers: [] })),
  };
}

/** Re-DocRED: which facts does a document state, of the properties that the training file marks? */
export async function evaluateDocRed(
  files: Record<'train' | 'test', CorpusRecord>,
  evaluation: ExtractionEvaluation,
): Promise<Report> {
  const marked = new Set(documentsIn(files.train).flatMap(({ labels }) => labels.map(({ r }) => r)));
  const { items, first, last } = part(documentsIn(files.test), PARTS[evaluation.dev ? 'dev' : 'test']);
  const texts = limited(items, evaluation.limit).map(textOf);
  const [all, within, across] = [new Matches(), new Matches(), new Matches()];
  for (const text of texts) {
    const { facts, meant } = await predictFacts(text, evaluation);
    const found = facts
      .filter(({ property }) => marked.has(property))
      .map(({ subject, property, value }): Tuple<Value> => ({
        properties: [property],
        things: [{ type: 'entity', id: subject.id }, value],
      }));
    const wanted = text.facts.map(({ subject, property, value }) => ({
      properties: [property],
      things: [subject, value],
    }));
    const shareSentence = (ends: number[][]): boolean =>
      text.sentences.some(({ spans }) => ends.every((own) => spans.some(({ thing }) => own.includes(thing))));
    all.add(found, wanted, meant);
    for (const matches of [within, across]) {
      const counts = (ends: number[][]): boolean => shareSentence(ends) === (matches === within);
      matches.add(
        found.filter(({ things }) => counts(things.map(meant))),
        wanted.filter(({ things }) => counts(things.map((thing) => [thing]))),
        meant,
      );
    }
  }
  return {
    caption:
      `Micro-averaged, in percent, from the bare text of ${texts.length} of documents ${first} to ${last}, for ${marked.size} properties. ` +
      "The starter was tuned on DocRED's training file and on documents 1 to 250 of Re-DocRED's dev file, and developed on " +
      'the next 50. A fact about an unmarked thing is wrong, and counts as across sentences.',
    rows: [all.row('All'), within.row('Within a sentence'), across.row('Across sentences')],
  };
}
