import { STATE_WIDTH, type Encoder } from '../core/encoder.js';
import { SHAPE, Tokenizer } from '../encode/tokenizer.js';
import type { Pieces } from '../extract/features.js';
import { ServedLayers } from '../extract/network/served-layers.js';
import { at, groupBy } from '../core/lists.js';
import type { Model } from '../core/model/weights.js';
import type { WordedView } from './worded.js';

/** The encoder's positions, less the two that frame a sentence. */
const MOST_PIECES = 510;

async function piecesOf(
  words: string[],
  tokenizer: Tokenizer,
  encoder: Encoder,
): Promise<Omit<Pieces, 'key'>> {
  const pieces = words
    .flatMap((text, token) =>
      tokenizer.words(text).flatMap(({ pieces, shape }) => pieces.map((id) => ({ id, shape, token }))),
    )
    .slice(0, MOST_PIECES);
  const { states } = await encoder.encode(
    [tokenizer.start, ...pieces.map(({ id }) => id), tokenizer.separator],
    [SHAPE.other, ...pieces.map(({ shape }) => shape), SHAPE.other],
    [{ first: 0, last: 0 }],
  );
  return { states: states.subarray(STATE_WIDTH, -STATE_WIDTH), tokens: pieces.map(({ token }) => token) };
}

/** Encodes each sentence on its own, and sets each view's `states` to what the model's two layers make of it. */
export async function serveStates(
  views: readonly WordedView[],
  model: Model,
  encoder: Encoder,
): Promise<void> {
  const [tokenizer, layers] = [new Tokenizer(encoder.vocabulary), new ServedLayers(model, encoder)];
  for (const [key, same] of groupBy(views, ({ words }) => JSON.stringify(words))) {
    const pieces = { key, ...(await piecesOf(at(same, 0).words, tokenizer, encoder)) };
    const encoded = same.map((view) => ({ ...view, tokens: { ...view.tokens, pieces } }));
    await layers.serve(encoded);
    same.forEach((view, i) => (view.states = at(encoded, i).states));
  }
}
