import type { Encoder } from '../core/encoder.js';
import { scorePairs } from '../extract/pairs.js';
import { scoreRoles, type QualifiedPair } from '../extract/roles.js';
import { digest } from '../facts/identity.js';
import { Memo } from '../memo.js';
import { resolve, type Resolved } from './coreference.js';
import type { Input } from './input.js';
import { findMentions, spansOf, type FoundMention } from './mentions.js';

export interface WindowReading extends Pick<Resolved, 'antecedents'> {
  mentions: FoundMention[];
  pairs: QualifiedPair[];
}

/** In the characters of hashes: about 2,000 windows, or a hundred articles. */
const REMEMBERED = 100_000;

async function read(input: Input, encoder: Encoder): Promise<WindowReading> {
  const spans = spansOf(input);
  const window = await encoder.encode(input.pieces, input.shapes, spans);
  const mentions = findMentions(input, spans, window.kinds, encoder.spec.kinds);
  if (mentions.length < 2) return { mentions, antecedents: [], pairs: [] };
  const encoded = await window.mentions(mentions);
  const { antecedents, clusters } = resolve(mentions, encoded.antecedents);
  const scores = await scorePairs(mentions, clusters, encoded);
  const pairs = await scoreRoles(scores, mentions, clusters, encoded, encoder.spec.qualifiers.length);
  return { mentions, antecedents, pairs };
}

/** Reads a window, unless it has lately read the same. So an edit costs only the windows that it touched. */
export function windowReader(encoder: Encoder): (input: Input) => Promise<WindowReading> {
  const memo = new Memo<Promise<WindowReading>>(REMEMBERED);
  return (input) => memo.get(digest(JSON.stringify(input)), () => read(input, encoder));
}
