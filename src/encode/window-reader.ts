import type { Encoder } from '../core/encoder.js';
import { scorePairs } from './pairs.js';
import { scoreRoles, type QualifiedPair } from './roles.js';
import { digest } from '../core/identity.js';
import { Memo } from '../core/memo.js';
import type { Model } from '../core/model/weights.js';
import { resolve, type Coreference } from './coreference.js';
import type { EncoderInput } from './input.js';
import { findMentions, spansOf, type FoundMention } from './mentions.js';

export interface WindowAnnotations extends Pick<Coreference, 'antecedents'> {
  /** A hash of its input. */
  key: string;
  states: Int8Array;
  mentions: FoundMention[];
  pairs: QualifiedPair[];
}

/** In the characters of hashes: about 400 windows, or twenty articles, whose states take 40 MB. */
const REMEMBERED = 20_000;

async function read(
  input: EncoderInput,
  key: string,
  encoder: Encoder,
  model: Model,
): Promise<WindowAnnotations> {
  const spans = spansOf(input);
  const encodedWindow = await encoder.encode(input.pieces, input.shapes, spans);
  const { states, kinds } = encodedWindow;
  const mentions = findMentions(input, spans, kinds, encoder.spec.kinds);
  if (mentions.length < 2) return { key, states, mentions, antecedents: [], pairs: [] };
  const encoded = await encodedWindow.mentions(mentions);
  const { antecedents, clusters } = resolve(mentions, encoded.antecedents);
  const window = { mentions, clusters, encoded };
  const pairs = await scoreRoles(await scorePairs(window, model), window, encoder.spec);
  return { key, states, mentions, antecedents, pairs };
}

/** Reads a window, unless it has lately read the same. So an edit costs only the windows that it touched. */
export function windowReader(
  encoder: Encoder,
  model: Model,
): (input: EncoderInput) => Promise<WindowAnnotations> {
  const memo = new Memo<Promise<WindowAnnotations>>(REMEMBERED);
  return (input) => memo.get(digest(JSON.stringify(input)), (key) => read(input, key, encoder, model));
}
