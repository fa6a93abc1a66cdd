import type { EncoderSpec, Kind } from '../../schemas/encoder.js';

/** The widths of a word piece's state, and of a pair's vector. */
export const [STATE_WIDTH, PAIR_WIDTH] = [384, 512];

/** The fourth layer's states are kept at a byte a number, in steps of this size. */
export const STATE_STEP = 1 / 16;

/** Row by row. */
export interface Matrix {
  data: Float32Array;
  columns: number;
}

/** By its first and last word piece. */
export interface PieceSpan {
  first: number;
  last: number;
}

export type MentionPair = readonly [subject: number, value: number];

/** Some mentions of one window. Numbers are places in their list. */
export interface EncodedMentions {
  /** Logits against having no antecedent, by mention and antecedent. */
  antecedents: Matrix;
  vectors(pairs: readonly MentionPair[]): Promise<Matrix>;
  /** Logits, by pair and property. `scorer` has a row for each property: its weights over a pair's vector, and a bias. */
  properties(pairs: readonly MentionPair[], scorer: Float32Array): Promise<Matrix>;
  /** Logits, by question and the encoder's qualifier. Asked of the value itself, one more says that the fact has ended. */
  roles(questions: readonly RoleQuestion[]): Promise<Matrix>;
}

export interface RoleQuestion {
  subject: number;
  property: string;
  value: number;
  qualifier: number;
}

export interface EncodedWindow {
  /** Logits against being no mention, by span and kind. */
  kinds: Matrix;
  /** The fourth layer's, a row for each piece. */
  states: Int8Array;
  mentions(mentions: readonly (PieceSpan & { kind: Kind })[]): Promise<EncodedMentions>;
}

/** Takes and gives a row for each word piece of one sentence. */
export type Layers = (states: Float32Array) => Promise<Float32Array>;

/** The tuned encoder with its heads. It takes a window at a time, so no result depends on what else is being read. */
export interface Encoder {
  readonly spec: EncoderSpec;
  /** Word pieces, in the order of their ids. */
  readonly vocabulary: readonly string[];
  /** What each piece means out of context, a row for each. */
  embed(pieces: readonly number[]): Promise<Matrix>;
  encode(
    pieces: readonly number[],
    shapes: readonly number[],
    spans: readonly PieceSpan[],
  ): Promise<EncodedWindow>;
  /** Two transformer layers, with these weights as they are now. */
  layers(weights: Record<string, Matrix>): Promise<Layers>;
}

export function rowOf({ data, columns }: Matrix, row: number): Float32Array {
  return data.subarray(row * columns, (row + 1) * columns);
}
