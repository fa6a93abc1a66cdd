import type { Entity } from '../../schemas/entity.js';
import type { Sentence } from '../../schemas/prose.js';
import { at } from '../lists.js';
import { byIdentity } from '../memo.js';
import { isCapitalised, lowerWords } from '../text/words.js';
import { bareTitle } from './linked-page.js';

const PRONOUNS = [
  { personal: true, forms: ['he', 'him', 'his', 'himself'] },
  { personal: true, forms: ['she', 'her', 'hers', 'herself'] },
  { personal: false, forms: ['they', 'them', 'their', 'themselves'] },
  { personal: false, forms: ['it', 'its', 'itself'] },
];
const OPENING_SENTENCES = 5;
const GENERATION = /^(Jr\.?|Sr\.?|II|III|IV)$/;

export interface SubjectNames {
  names: string[];
  /** Pronouns and descriptions such as "the company", in both their cases. */
  anaphors: string[];
}

export function surnameOf(name: string): string | undefined {
  const words = name.split(/,? /).filter((word) => !GENERATION.test(word));
  const last = words.at(-1) ?? '';
  return words.length > 1 && last.length > 1 && isCapitalised(last) ? last : undefined;
}

type Words = readonly string[];

const pronounCounts = byIdentity((words: Words) =>
  PRONOUNS.map(({ forms }) => words.filter((word) => forms.includes(word)).length),
);

/** An article's opening speaks of its subject, so the pronouns there count most. */
function pronounsOf(sentences: Words[]): (typeof PRONOUNS)[number] | undefined {
  const counts = sentences.map(pronounCounts);
  const scored = PRONOUNS.map((pronouns, kind) => {
    const weight = (i: number): number =>
      i < OPENING_SENTENCES ? sentences.length / OPENING_SENTENCES + 1 : 1;
    const score = counts.reduce((sum, uses, i) => sum + at(uses, kind) * weight(i), 0);
    // "It" and "they" turn up in any article, where "he" and "she" tell more.
    return { pronouns, score: pronouns.personal ? score * 1.5 : score };
  });
  const best = scored.reduce((a, b) => (b.score > a.score ? b : a));
  return best.score > 0 ? best.pronouns : undefined;
}

/** The noun of the defining sentence ("… is a shipping company") that the page most often repeats after "the". */
function descriptionOf(sentences: Words[]): string | undefined {
  const [definition = []] = sentences;
  const copula = definition.findIndex((word) => ['is', 'was', 'are', 'were'].includes(word));
  const uses = new Map(definition.slice(copula + 2, copula + 10).map((noun) => [noun, 0]));
  for (const words of copula < 0 ? [] : sentences.slice(1)) {
    words.forEach((word, i) => {
      if (words[i - 1] === 'the' && uses.has(word)) uses.set(word, (uses.get(word) ?? 0) + 1);
    });
  }
  const [noun, count = 0] = [...uses].sort((a, b) => b[1] - a[1])[0] ?? [];
  return count >= 2 ? `the ${noun}` : undefined;
}

/**
 * What a page calls its subject. Gender and kind are read from the text, never from the subject's statements,
 * since those would leak labels into the model's input.
 */
export function subjectNames(
  sentences: Sentence[],
  titles: string[],
  item: Pick<Entity, 'aliases'> | undefined,
): SubjectNames {
  const words = sentences.map(({ text }) => lowerWords(text));
  const pronouns = pronounsOf(words);
  const bold = sentences
    .slice(0, 2)
    .flatMap(({ text, bold, section }) =>
      section ? [] : bold.map(({ start, end }) => text.slice(start, end)),
    );
  const ownNames = titles.map(bareTitle);
  const description = pronouns?.personal ? undefined : descriptionOf(words);
  const surnames = description ? [] : ownNames.map(surnameOf);
  const anaphors = [...(pronouns?.forms ?? []), ...(description ? [description] : [])];
  return {
    names: [
      ...ownNames,
      ...bold,
      ...(item?.aliases ?? []),
      ...(pronouns?.personal === false ? [] : surnames),
    ].filter((name): name is string => Boolean(name)),
    anaphors: anaphors.flatMap((form) => [form, form.charAt(0).toUpperCase() + form.slice(1)]),
  };
}
