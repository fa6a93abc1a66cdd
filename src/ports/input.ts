export interface Line {
  /** Counts from 1, blank lines included. */
  number: number;
  text: string;
  /** The line was over the limit, and `text` is only its start. */
  truncated: boolean;
}

/** A source of JSON lines, read as they are asked for. */
export interface Input {
  name: string;
  /** Equal only for equal content, so that reading can resume. A pipe has none. */
  identity?: string;
  lines(): AsyncIterable<Line>;
}
