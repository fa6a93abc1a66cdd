import { z } from 'zod';
import { joined, type AnnotatedText } from './annotated-text.js';
import { parseRecord, type Located } from './located.js';

const index = z.int().nonnegative();
const name = z.string().transform((tagged) => tagged.replace(/^\[[rk]\]/, ''));

/** One sentence. A span's end is inclusive. */
const Line = z.object({
  sentences: z.tuple([z.array(z.string()).min(1)]),
  relations: z.tuple([
    z.array(z.tuple([index, index, index, index, name, z.array(z.tuple([index, index, name]))])),
  ]),
});

/** HyperRED (Chia et al. 2022) in Text2NKG's format, split by line: 80% to train, 10% to tune, 10% to test. */
export function hyperRedTexts(lines: readonly Located[]): Record<'train' | 'dev' | 'test', AnnotatedText[]> {
  const texts = lines.map((line, number): AnnotatedText => {
    const {
      sentences: [tokens],
      relations: [relations],
    } = parseRecord(Line, line, 'a HyperRED sentence');
    const spans = new Map<string, { start: number; end: number; thing: number }>();
    const thingAt = (start: number, last: number): number => {
      const span = spans.get(`${start} ${last}`) ?? { start, end: last + 1, thing: spans.size };
      spans.set(`${start} ${last}`, span);
      return span.thing;
    };
    const facts = relations.map(([a, b, c, d, property, qualifiers]) => ({
      subject: thingAt(a, b),
      property,
      value: thingAt(c, d),
      qualifiers: qualifiers.map(([start, last, property]) => ({ property, value: thingAt(start, last) })),
    }));
    return { id: `hyperred ${number}`, sentences: [joined(tokens, [...spans.values()])], facts };
  });
  const part = (from: number, to: number): AnnotatedText[] =>
    texts.slice(Math.round(from * texts.length), Math.round(to * texts.length));
  return { train: part(0, 0.8), dev: part(0.8, 0.9), test: part(0.9, 1) };
}
