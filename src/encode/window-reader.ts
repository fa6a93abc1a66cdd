import { createHash } from 'node:crypto';
import type { Encoder } from '../core/encoder.js';
import { scorePairs } from './pairs.js';
import { scoreRoles, type QualifiedPair } from './roles.js';
import { digest } from '../core/identity.js';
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

export function readerKey({ spec, weights }: Model): string {
  const properties = spec.properties.map(({ id }) => id).join();
  return createHash('sha256').update(`${spec.encoder} ${properties}`).update(weights.scorer).digest('hex');
}

/** None, unless they are of a model with this `readerKey`. */
export function windowsReadBy(reader: string, cached?: PageWindows): Windows {
  return cached?.reader === reader ? cached.windows : new Map();
}

/** The pieces say where words and paragraphs end. */
const inputKey = (input: EncoderInput): string =>
  digest(JSON.stringify([piecesKey(input), input.title, input.links, input.dates]));

/** Reads a window, unless it is the same as the `known` one. So an edit costs only the windows that it touched. */
export async function readWindow(
  input: EncoderInput,
  encoder: Encoder,
  model: Model,
  known?: WindowAnnotations,
): Promise<WindowAnnotations> {
  const key = inputKey(input);
  if (known?.key === key) return known;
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
