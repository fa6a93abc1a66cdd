import type { Value } from '../../../schemas/value.js';
import type { Tokenizer } from '../../../src/encode/tokenizer.js';
import { windowsOf, type Window } from '../../../src/encode/windows.js';
import { valueKey } from '../../../src/core/identity.js';
import { at, groupBy, sum } from '../../../src/core/lists.js';
import type { Article } from './article.js';
import { labelsOf, statementsOf, type Label } from './labels.js';
import { mentionsOf, unbracketed, type Mention } from './mentions.js';
import { splitOf } from './split.js';

/** A labelled window, as `recipe/corpora/articles.py` reads it. Things go by their keys, and offsets count code points. */
export interface Row {
  title: string;
  section: string;
  text: string;
  pieces: number;
  isHeldOut: boolean;
  subject: string;
  mentions: { start: number; end: number; thing: string; kind?: 'person' | 'time' }[];
  facts: {
    property: string;
    value: string;
    isStated: boolean;
    qualifiers: [string, string][];
    roles: string[];
  }[];
  /** Those that the subject has statements of, each with whether the page states any of them. */
  properties: Record<string, boolean>;
}

interface Placed {
  text: string;
  mentions: (Mention & { offset: number })[];
}

const lengthOf = (text: string): number => [...text].length;

function place({ paragraphs }: Window, { sentences }: Article, bySentence: Mention[][]): Placed {
  const placed: Placed = { text: '', mentions: [] };
  for (const paragraph of paragraphs) {
    let gap = placed.text && '\n';
    for (const [sentence, words] of groupBy(paragraph, (word) => word.sentence)) {
      const [start, end] = [at(words, 0).start, at(words, words.length - 1).end];
      const offset = placed.text.length + gap.length - start;
      const inside = at(bySentence, sentence).filter((one) => start <= one.start && one.end <= end);
      placed.mentions.push(...inside.map((mention) => ({ ...mention, offset })));
      placed.text += gap + at(sentences, sentence).text.slice(start, end);
      gap = ' ';
    }
  }
  return placed;
}

/** Two terms in one office are one fact to the encoder, with the qualifiers of both. */
function factsOf(labels: Label[]): Row['facts'] {
  return [...groupBy(labels, ({ property, value }) => `${property} ${valueKey(value)}`).values()].map(
    (same) => {
      const qualifiers = same
        .flatMap((label) => label.qualifiers)
        .map(({ role, value }): [string, string] => [role, valueKey(value)]);
      return {
        property: at(same, 0).property,
        value: valueKey(at(same, 0).value),
        isStated: same.some(({ isStated }) => isStated),
        qualifiers: [...new Map(qualifiers.map((pair) => [pair.join(), pair])).values()],
        roles: [...new Set(same.flatMap(({ roles }) => roles))],
      };
    },
  );
}

/** Every window of an article, as the reader will cut it. */
export function rowsOf(article: Article, tokenizer: Tokenizer): Row[] {
  const [windows, bySentence] = [windowsOf(article.sentences, tokenizer), mentionsOf(article)];
  const placed = windows.map((window) => place(window, article, bySentence));
  const labels = labelsOf(
    article,
    placed.map(({ mentions }) => mentions),
  );
  const stated = new Set(labels.flat().flatMap(({ property, isStated }) => (isStated ? property : [])));
  const properties = Object.fromEntries(
    statementsOf(article).map(({ property }) => [property, stated.has(property)]),
  );
  const subject: Value = { type: 'entity', id: article.subject.id };
  return windows.map(({ section, paragraphs }, n) => {
    const { text, mentions } = at(placed, n);
    return {
      title: unbracketed(article.title),
      section,
      text,
      pieces: sum(paragraphs.flat().map(({ pieces }) => pieces.length)),
      isHeldOut: splitOf(article.title) === 'held-out',
      subject: valueKey(subject),
      mentions: mentions.map(({ start, end, offset, value, isPerson }) => ({
        start: lengthOf(text.slice(0, offset + start)),
        end: lengthOf(text.slice(0, offset + end)),
        thing: valueKey(value),
        kind: value.type === 'time' ? 'time' : isPerson ? 'person' : undefined,
      })),
      facts: factsOf(at(labels, n)),
      properties,
    };
  });
}
