import type { Prose } from '../../schemas/prose.js';
import { typesOf } from '../core/classes.js';
import type { Mention, Thing } from '../core/document.js';
import { byIdentity, byText } from '../core/memo.js';
import { hashText } from '../core/random.js';
import { splitWords, type Word } from '../lang/words.js';

export type Features = Record<string, number>;

/** In words. */
const AROUND = { before: 8, after: 4 };
const LONGEST_NAME = 8;

const wordsOf = byText((text): readonly Word[] =>
  splitWords(text).map((word) => ({ ...word, text: word.text.toLowerCase().replace(/\d/g, '0') })),
);
const textsOf = (words: readonly Word[]): string[] => words.map(({ text }) => text);

/** A model's files are to hold no page's words. */
const hashed = (cues: string[]): string[] => cues.map((cue) => hashText(cue).toString(36));

function readCues({ sentence, start, end }: Mention, { sentences }: Prose): string[] {
  const { text = '', section = '' } = sentences[sentence] ?? {};
  const before = textsOf(wordsOf(text).filter((word) => word.end <= start)).slice(-AROUND.before);
  const after = textsOf(wordsOf(text).filter((word) => word.start >= end)).slice(0, AROUND.after);
  return hashed([
    `just after ${before.slice(-1).join(' ')}`,
    `just after ${before.slice(-2).join(' ')}`,
    `just before ${after.slice(0, 1).join(' ')}`,
    ...before.map((word) => `after ${word}`),
    ...after.map((word) => `before ${word}`),
    ...textsOf(wordsOf(section)).map((word) => `under ${word}`),
  ]);
}

const readerOf = byIdentity((prose: Prose) => byIdentity((mention: Mention) => readCues(mention, prose)));

/** The words on either side of a mention, and the heading above it. */
export const cuesAround = (mention: Mention, prose: Prose): readonly string[] => readerOf(prose)(mention);

/** What sort of thing it is, by its classes and by the words of its name. */
export function cuesOf({ value, item }: Thing): string[] {
  const name = textsOf(wordsOf((value.type === 'entity' && value.label) || '')).slice(0, LONGEST_NAME);
  return hashed([...name.map((word) => `named ${word}`), ...typesOf(item).map((id) => `class ${id}`)]);
}

/** Cues mean one thing for each property, or role of a property. One that recurs counts at its strongest. */
export function addCues(to: Features, slot: string, cues: readonly string[], strength: number): void {
  for (const name of cues.map((cue) => `${slot} ${cue}`)) to[name] = Math.max(strength, to[name] ?? 0);
}
