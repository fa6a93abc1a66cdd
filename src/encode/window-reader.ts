import { createHash } from 'node:crypto';
import type { Encoder } from '../core/encoder.js';
import { scorePairs, type PairScorer } from './pairs.js';
import { scoreRoles, type QualifiedPair } from './roles.js';
import { digest } from '../core/identity.js';
import { resolve, type Coreference } from './coreference.js';
import type { EncoderInput } from './input.js';
import { findMentions, spansOf, type FoundMention } from './mentions.js';

export interface WindowReading extends Pick<Coreference, 'antecedents'> {
  states: Int8Array;
  mentions: FoundMention[];
  pairs: QualifiedPair[];
}

export interface WindowAnnotations extends WindowReading {
  /** A hash of its input. */
  key: string;
}

export type WindowReader = (input: EncoderInput) => Promise<WindowReading>;

/** By `piecesKey`. */
export type Windows = ReadonlyMap<string, WindowAnnotations>;

/** A page's windows, as they are cached. */
export interface PageWindows {
  /** A hash of all of a model that decides them, which a round changes only when it trains the pair scorer. */
  reader: string;
  windows: Windows;
}

export function piecesKey({ pieces, shapes }: Record<'pieces' | 'shapes', readonly number[]>): string {
  return digest(new Uint8Array(new Uint32Array(pieces.concat(shapes)).buffer));
}

export function readerKey({ spec, weights }: PairScorer): string {
  const properties = spec.properties.map(({ id }) => id).join();
  return createHash('sha256').update(`${spec.encoder} ${properties}`).update(weights.scorer).digest('hex');
}

/** None, unless they are of a model with this `readerKey`. */
export function windowsReadBy(reader: string, cached?: PageWindows): Windows {
  return cached?.reader === reader ? cached.windows : new Map();
}

export async function readWindow(
  input: EncoderInput,
  encoder: Encoder,
  model: PairScorer,
): Promise<WindowReading> {
  const spans = spansOf(input);
  const encodedWindow = await encoder.encode(input.pieces, input.shapes, spans);
  const { states, kinds } = encodedWindow;
  const mentions = findMentions(input, spans, kinds, encoder.spec.kinds);
  if (mentions.length < 2) return { states, mentions, antecedents: [], pairs: [] };
  const encoded = await encodedWindow.mentions(mentions);
  const { antecedents, clusters } = resolve(mentions, encoded.antecedents);
  const window = { mentions, clusters, encoded };
  const pairs = await scoreRoles(await scorePairs(window, model), window, encoder.spec);
  return { states, mentions, antecedents, pairs };
}
