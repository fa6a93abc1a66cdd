import { at, range, sum } from '../../core/lists.js';
import { best } from '../../core/odds.js';
import { nameWords } from '../name-words.js';
import type { QuestionWord } from './question.js';

/** The words of a question, from `first` to `last`, that stand for a name. */
export interface NameMatch {
  first: number;
  last: number;
  score: number;
}

/** The share of a word's weight that each likeness earns. */
const CREDIT = { same: 1, slip: 0.7, start: 0.5, initial: 0.3 };
const SHORTEST = { slip: 5, start: 3 };

/** Whether one letter is added, dropped or changed, or two are swapped. */
function isSlip(a: string, b: string): boolean {
  const shared = range(Math.max(a.length, b.length)).find((i) => a[i] !== b[i]) ?? 0;
  const [x, y] = [a.slice(shared), b.slice(shared)];
  const swapped = x.charAt(1) + x.charAt(0) + x.slice(2);
  return [x.slice(1), swapped].includes(y) || [x, x.slice(1)].includes(y.slice(1));
}

function credit(typed: string, word: string): number {
  if (typed === word) return CREDIT.same;
  if (typed[0] !== word[0] || /\d/.test(typed)) return 0;
  if (Math.min(typed.length, word.length) >= SHORTEST.slip && isSlip(typed, word)) return CREDIT.slip;
  if (typed.length >= SHORTEST.start && word.startsWith(typed)) return CREDIT.start;
  return typed.length === 1 || word.length === 1 ? CREDIT.initial : 0;
}

/** Each word, and each run of words that was typed as one. */
function spellings(words: string[]): { text: string; covers: number[] }[] {
  return words.flatMap((_, first) =>
    range(first + 1, Math.min(first + 4, words.length) + 1).map((end) => ({
      text: words.slice(first, end).join(''),
      covers: range(first, end),
    })),
  );
}

/** The stretch of the question that best matches the name, in any order of its words. */
export function matchName(question: readonly QuestionWord[], name: string): NameMatch | undefined {
  const words = nameWords(name).map(({ key }) => key);
  const forms = spellings(words);
  const likes = question.map(({ key }) =>
    forms
      .map(({ text, covers }) => ({
        covers,
        credit: covers.length > 1 ? Number(key === text) : credit(key, text),
      }))
      .filter(({ credit }) => credit > 0),
  );
  // People leave initials out.
  const size = (word: number): number => (at(words, word).length > 1 ? 1 : 0.1);
  const whole = sum(words.map((_, word) => size(word)));

  const matches: NameMatch[] = [];
  for (const first of range(question.length)) {
    const used = new Set<number>();
    let [weight, covered, isSure, gaps] = [0, 0, false, 0];
    for (const last of range(first, question.length)) {
      const free = at(likes, last).filter(({ covers }) => !covers.some((word) => used.has(word)));
      const like = best(free, ({ credit }) => credit);
      // One word may stand between, as a middle name does that the graph lacks.
      if (!like && (last === first || ++gaps > 1)) break;
      if (!like) continue;
      for (const word of like.covers) used.add(word);
      const isInitial = like.credit === CREDIT.initial;
      isSure ||= !isInitial;
      weight += like.credit * at(question, last).weight;
      covered += like.credit * sum(like.covers.map(size));
      // An initial would otherwise claim the verb after a name.
      if (isSure && !isInitial) matches.push({ first, last, score: (weight * (1 + covered / whole)) / 2 });
    }
  }
  return best(matches, ({ score }) => score);
}
