import type { ReaderSpec } from '../../schemas/reader.js';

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

/** Some mentions of one window. Numbers are places in their list. */
export interface EncodedMentions {
  /** Logits against having no antecedent, by mention and antecedent. */
  antecedents: Matrix;
  /** Logits, by pair and property. */
  properties(pairs: readonly (readonly [subject: number, value: number])[]): Promise<Matrix>;
  /** Logits, by question and qualifier. */
  roles(questions: readonly RoleQuestion[]): Promise<Matrix>;
}

export interface RoleQuestion {
  subject: number;
  /** Its place in the spec. */
  property: number;
  value: number;
  qualifier: number;
}

export interface EncodedWindow {
  /** Logits against being no mention, by span and kind. */
  kinds: Matrix;
  mentions(spans: readonly PieceSpan[]): Promise<EncodedMentions>;
}

/** The tuned encoder with its heads. It takes a window at a time, so no result depends on what else is being read. */
export interface Encoder {
  readonly spec: ReaderSpec;
  /** Word pieces, in the order of their ids. */
  readonly vocabulary: readonly string[];
  encode(
    pieces: readonly number[],
    shapes: readonly number[],
    spans: readonly PieceSpan[],
  ): Promise<EncodedWindow>;
}

export function rowOf({ data, columns }: Matrix, row: number): Float32Array {
  return data.subarray(row * columns, (row + 1) * columns);
}
