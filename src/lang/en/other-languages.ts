import { fileURLToPath } from 'node:url';
import { onDemand } from '../../core/on-demand.js';

const detector = onDemand<typeof import('eld/extrasmall')>(
  fileURLToPath(import.meta.resolve('eld/extrasmall')),
);

const SAMPLE = 1000;
/** Brackets may give a name in its own language. */
const ASIDE = /\([^()]*\)?/g;
/** Names and addresses tell nothing of the language around them. */
const COMMON_WORD = /(?<![\p{L}\p{M}\p{N}'’./@_-])[\p{Ll}\p{Lo}][\p{L}\p{M}'’]*/gu;
const NOT_LATIN = /[^\P{L}\p{Script=Latin}]/gu;
/** Those that other languages lack, or seldom use. They spare most English the detector. */
const ENGLISH =
  /^(?:the|and|with|that|from|which|who|this|by|his|she|they|their|was|were|been|it|its|has|have|born|\w{3,}ed|\w+['’]s)$/;
const ENGLISH_SHARE = 0.12;
/** Fewer letters than this can't be told apart. */
const LEAST_LETTERS = 12;
/** How far English must trail. A short English sentence may lose narrowly. */
const ENGLISH_SCORE = 0.75;

const NAMES = new Intl.DisplayNames('en', { type: 'language' });

/** `English`, the name of another language, or nothing if the text is too short to tell. */
export function languageOf(text: string): string | undefined {
  const sample = text.slice(0, SAMPLE).replace(ASIDE, ' ');
  const words = sample.match(COMMON_WORD) ?? [];
  if (words.filter((word) => ENGLISH.test(word)).length > ENGLISH_SHARE * words.length) return 'English';
  const [letters, foreign] = [words.join('').length, sample.match(NOT_LATIN)?.length ?? 0];
  const isOtherScript = foreign >= 5 && 2 * foreign > letters && !/\b(?:is|of|in|an?)\b/.test(sample);
  if (!isOtherScript && letters < LEAST_LETTERS) return undefined;
  const telling = isOtherScript
    ? sample.replace(/\p{Script=Latin}/gu, '')
    : words.join(' ').replace(NOT_LATIN, '');
  const result = detector().eld.detect(telling);
  const { language } = result;
  if (isOtherScript) return language ? NAMES.of(language) : 'an unknown language';
  const scores = result.getScores();
  const isOther = language && result.isReliable() && (scores.en ?? 0) < ENGLISH_SCORE * scores[language]!;
  return isOther ? NAMES.of(language) : language === 'en' ? 'English' : undefined;
}
