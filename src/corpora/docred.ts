import { z } from 'zod';
import { joined, type AnnotatedText } from './annotated-text.js';
import { parseRecord, type Located } from './located.js';

const index = z.int().nonnegative();

const Document = z.object({
  title: z.string(),
  sents: z.array(z.array(z.string())),
  vertexSet: z.array(z.array(z.object({ sent_id: index, pos: z.tuple([index, index]), type: z.string() }))),
  labels: z.array(z.object({ h: index, r: z.string(), t: index })),
});

/** A file of DocRED (Yao et al. 2019) or Re-DocRED (Tan et al. 2022). */
export function docRedTexts(file: Located): AnnotatedText[] {
  return parseRecord(z.array(Document).min(1), file, "in DocRED's format").map(
    ({ title, sents, vertexSet, labels }) => {
      const mentions = vertexSet.flatMap((own, thing) =>
        own.map(({ sent_id: sentence, pos: [start, end] }) => ({ sentence, start, end, thing })),
      );
      return {
        id: title,
        title,
        sentences: sents.map((tokens, i) =>
          joined(
            tokens,
            mentions.filter(({ sentence }) => sentence === i),
          ),
        ),
        classes: vertexSet.map(([first]) => first?.type ?? ''),
        facts: labels.map(({ h, r, t }) => ({ subject: h, property: r, value: t, qualifiers: [] })),
      };
    },
  );
}
