import type { Kind } from '../../schemas/encoder.js';
import { STATE_WIDTH, type Encoder, type PieceSpan } from '../../src/core/encoder.js';
import { PageEncoder } from '../../src/encode/page-encoder.js';
import { SHAPE } from '../../src/encode/tokenizer.js';
import { readWindow } from '../../src/encode/window-reader.js';
import { en } from '../../src/lang/en/index.js';
import type { Model } from '../../src/core/model/weights.js';
import type { Reader } from '../../src/core/ports/reader.js';
import { SPEC } from './documents.js';

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz0123456789'];
const WORDS = 'she he in was born and the met died lived studied at'.split(' ');
const vocabulary = [
  '[UNK]',
  '[CLS]',
  '[SEP]',
  '.',
  ',',
  ...WORDS,
  ...LETTERS,
  ...LETTERS.map((one) => `##${one}`),
];

const matrix = (rows: number, columns: number, valueAt: (row: number, column: number) => number) => ({
  columns,
  data: new Float32Array(rows * columns).map((_, i) => valueAt(Math.floor(i / columns), i % columns)),
});

/**
 * An encoder whose readings can be told beforehand. A run of capitalised words is a place after "in", and otherwise a
 * person. "She" and "he" mean the last person. A name means an earlier one that is spelled alike. A person was born in
 * the place that is mentioned next.
 */
export const toyEncoder: Encoder = {
  spec: { v: 1, kinds: SPEC.kinds, properties: SPEC.properties, qualifiers: SPEC.roles },
  vocabulary,
  async encode(pieces, shapes, spans) {
    const words = pieces.map((id) => vocabulary[id]);
    const isPronoun = (piece: number) => ['she', 'he'].includes(words[piece]);
    const isOfName = (piece: number) => shapes[piece] === SHAPE.capitalised && !isPronoun(piece);
    const kindOf = ({ first, last }: PieceSpan): Kind | undefined => {
      if (first === last && isPronoun(first)) return 'reference';
      if (isOfName(first - 1) || isOfName(last + 1)) return undefined;
      for (let piece = first; piece <= last; piece++) if (!isOfName(piece)) return undefined;
      return words[first - 1] === 'in' ? 'place' : 'person';
    };
    const kinds = spans.map(kindOf);
    return {
      kinds: matrix(spans.length, SPEC.kinds.length, (span, kind) =>
        kinds[span] === SPEC.kinds[kind] ? 9 : -9,
      ),
      states: new Int8Array(pieces.length * STATE_WIDTH),
      async mentions(mentions) {
        const own = mentions.map((span) => (shapes[span.first] >= SHAPE.inHeading ? 'person' : kindOf(span)));
        const spelling = mentions.map(({ first, last }) => words.slice(first, last + 1).join());
        const meant = own.map((kind, n) =>
          kind === 'reference' ? own.lastIndexOf('person', n) : spelling.indexOf(spelling[n]),
        );
        const born = SPEC.properties.findIndex(({ id }) => id === 'P19');
        return {
          antecedents: matrix(own.length, own.length, (n, other) => (meant[n] === other ? 9 : -9)),
          properties: async (pairs) =>
            matrix(pairs.length, SPEC.properties.length, (row, property) => {
              const [subject, value] = pairs[row];
              return property === born && value === subject + 1 && own[value] === 'place' ? 5 : -9;
            }),
          roles: async ({ length }) => matrix(length, SPEC.roles.length, () => -9),
          vectors: () => Promise.reject(new Error('The toy encoder trains nothing')),
        };
      },
    };
  },
  embed: () => Promise.reject(new Error('The toy encoder has no embeddings')),
  layers: () => Promise.reject(new Error('The toy encoder has no layers')),
};

export function toyReader(encoder = toyEncoder): Reader {
  const [pages, model] = [new PageEncoder(encoder.vocabulary, en), { spec: SPEC, weights: {} } as Model];
  const annotate = async (input) => ({ ...(await readWindow(input, encoder, model)), key: '' });
  return {
    read: async (_, page) => (await pages.encode(page, annotate)).document,
    close: async () => undefined,
  };
}
