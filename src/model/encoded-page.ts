import type { GroupSentence, PageCandidates } from '../../schemas/groups.js';
import type { Span } from '../text/span.js';
import { splitWords } from '../text/words.js';

/** The width of all-MiniLM-L6-v2's states. */
export const ENCODER_WIDTH = 384;
/** A state is kept at a byte a number, in steps of this size. */
export const ENCODER_STEP = 1 / 64;

/** Gives, for each text, a row of `ENCODER_WIDTH` steps for each of its words, as `splitWords` finds them. */
export type Encoder = (texts: readonly string[]) => Promise<Map<string, Int8Array>>;

export interface EncodedSentence extends GroupSentence {
  /** Present for a model that has a frozen encoder under its extractor. */
  states?: Int8Array;
}

export async function withStates<Page extends PageCandidates>(
  pages: readonly Page[],
  encode: Encoder,
): Promise<Page[]> {
  const states = await encode(pages.flatMap(({ sentences }) => sentences.map(({ text }) => text)));
  return pages.map((page) => ({
    ...page,
    sentences: page.sentences.map((one): EncodedSentence => ({ ...one, states: states.get(one.text) })),
  }));
}

/** A row for each span, which must be in order: the mean state of its words. */
export function spanStates({ text, states }: EncodedSentence, spans: readonly Span[]): Float32Array {
  if (!states) throw new Error('A sentence has not been through the encoder');
  const [words, rows] = [splitWords(text), new Float32Array(spans.length * ENCODER_WIDTH)];
  let first = 0;
  spans.forEach(({ start, end }, row) => {
    while (first + 1 < words.length && words[first]!.end <= start) first++;
    let last = first;
    while (last + 1 < words.length && words[last + 1]!.start < end) last++;
    const scale = ENCODER_STEP / (last - first + 1);
    for (let word = first; word <= last; word++)
      for (let i = 0; i < ENCODER_WIDTH; i++)
        rows[row * ENCODER_WIDTH + i]! += scale * states[word * ENCODER_WIDTH + i]!;
  });
  return rows;
}
