import { z } from 'zod';
import { NONE, wordFeatures, type Bag } from '../../extract/features.js';
import { hashText } from '../../core/random.js';
import type { WordedGroup, WordedView } from '../worded.js';

/** The first is the negative class. */
export const CLASSES = [
  'None',
  'resistance or non-response',
  'sensitivity',
  'response',
  'resistance',
] as const;

const Span = z.tuple([z.int().nonnegative(), z.int().positive()]);

export const PubmedRecord = z
  .object({
    fold: z.int().nonnegative(),
    label: z.enum(CLASSES).transform((label) => CLASSES.indexOf(label)),
    tokens: z.array(z.string()).min(1),
    sentences: z.array(Span).min(1),
    entities: z.array(z.object({ type: z.string(), start: z.int(), end: z.int(), text: z.string() })).min(1),
  })
  .refine(({ tokens, sentences }) => sentences.every(([start, end]) => start < end && end <= tokens.length), {
    path: ['sentences'],
    message: 'a span is empty or ends past the tokens',
  });
export type PubmedRecord = z.infer<typeof PubmedRecord>;

/** Attention costs the square of a group's length, and a few "sentences" are whole tables. */
const MAX_DISTANCE = 50;

/** A sentence seldom holds all of its instance's entities, so its context names them: each, and all together. */
function contextOf(entities: PubmedRecord['entities'], masked: boolean): Bag {
  const names = entities.map(({ type, text }) => (masked ? type : `${type} ${text}`));
  return [...names, names.join()].map(hashText);
}

/**
 * An instance's sentences, each anchored at its first and last entity. `masks` maps the words that must not be seen
 * to the type that stands for them.
 */
export function groupOf(
  { tokens, sentences, entities }: PubmedRecord,
  masks?: ReadonlyMap<string, string>,
): WordedGroup {
  const features = (
    word: string,
    position: number,
  ): { bag: string[]; text: string; referent: number } | undefined => {
    const referent = entities.findIndex(({ start }) => start === position);
    const entity = entities[referent];
    if (entity)
      return {
        bag: ['entity', `type ${entity.type}`, ...(masks ? [] : [`name ${entity.text}`, `word ${word}`])],
        text: masks ? entity.type : entity.text,
        referent,
      };
    if (entities.some(({ start, end }) => position > start && position < end)) return undefined;
    const type =
      masks &&
      [word, ...word.split(/[^\p{L}\p{N}]+/u), ...word.split('/')].flatMap(
        (part) => masks.get(part) ?? [],
      )[0];
    return {
      bag: type ? ['shape plain', `other ${type}`] : wordFeatures(word),
      text: type ?? word,
      referent: NONE,
    };
  };
  const context = contextOf(entities, masks !== undefined);
  return sentences.flatMap(([first, end], sentence): WordedView[] => {
    const anchors = [
      first,
      ...entities.map(({ start }) => start).filter((start) => start >= first && start < end),
    ];
    const read = tokens
      .slice(first, end)
      .flatMap(
        (word, i) =>
          (anchors.some((anchor) => Math.abs(first + i - anchor) <= MAX_DISTANCE) &&
            features(word, first + i)) ||
          [],
      );
    const referents = read.map(({ referent }) => referent);
    const [head, tail] = [
      referents.findIndex((referent) => referent !== NONE),
      referents.findLastIndex((referent) => referent !== NONE),
    ];
    const bags = read.map(({ bag }) => bag.map(hashText));
    const view = {
      sentence,
      tokens: { bags, referents },
      words: read.map(({ text }) => text),
      main: true,
      context,
    };
    return bags.length ? [{ ...view, subjectAt: head === tail ? NONE : head, valueAt: tail }] : [];
  });
}

/** Every one-word name of any instance, so that no other mention of a name gives it away. */
export function masksOf(records: readonly PubmedRecord[]): Map<string, string> {
  const entities = records.flatMap((record) => record.entities).filter(({ start, end }) => end - start === 1);
  return new Map(
    entities.flatMap(({ text, type }) => text.split('/').map((name): [string, string] => [name, type])),
  );
}
