import type { Span } from '../core/span.js';

/** A text in which an annotator has marked things, by number, and the facts among them. */
export interface AnnotatedText {
  /** What it is about, if it is an article's lead. */
  title?: string;
  sentences: { text: string; spans: (Span & { thing: number })[] }[];
  facts: {
    subject: number;
    property: string;
    value: number;
    qualifiers: { property: string; value: number }[];
  }[];
}

const NO_SPACE_BEFORE = /^(?:[,.;:!?)\]%-]|['’]s?|n't)$/;
const NO_SPACE_AFTER = /^[([$£-]$/;

/** Joins tokens as prose has them. `spans` count tokens, and their ends are exclusive. */
export function joined(
  tokens: readonly string[],
  spans: readonly (Span & { thing: number })[],
): AnnotatedText['sentences'][number] {
  let text = '';
  const places = tokens.map((token, i): Span => {
    if (i && !NO_SPACE_BEFORE.test(token) && !NO_SPACE_AFTER.test(tokens[i - 1] ?? '')) text += ' ';
    return { start: text.length, end: (text += token).length };
  });
  return {
    text,
    spans: spans.flatMap(({ start, end, thing }) => {
      const [first, last] = [places[start], places[end - 1]];
      return first && last && start < end ? [{ start: first.start, end: last.end, thing }] : [];
    }),
  };
}
