import type { Span } from '../../core/span.js';
import { DESIGNATOR, UNIT_PATTERN } from './units.js';

const WINDOW = 32;

const MEASURE = new RegExp(
  String.raw`^(?:[\s-]?(?:${UNIT_PATTERN}|thousand|[mb]illion|rpm|[kM]Hz|cc|AM|FM)(?![\p{L}\p{N}])|\+)`,
  'u',
);
const PLURAL =
  /^\s(?:people|men|women|children|staff|personnel|(?!(?:was|has|does|[a-z]*wards|always|sometimes|perhaps|whereas|its)\b)[a-z]+[^\Wsuia]s)\b(?!['’]s)/;
const AMOUNT_CUE =
  /\b(?:than|nearly|almost|some|over|approximately|least|most|up to|(?:population|total) (?:of|was))\s$/i;
const HEAD_COUNT =
  /^\s(?:people|men|women|children|soldiers|troops|votes|voters|members|students|employees|workers|residents|inhabitants|copies|points|times)\b(?!['’]s)/;
const TAKES_COUNT = /(?:^|\b(?:ha[sd]|have|with|about|around|than|over|sold|won|[a-z]+ed)\s)$/;
const TIME_CUE = /\b(?:in|since|until|till|during|year|born|died|circa|ca?\.|fl\.|early|late|mid)[\s-]$/i;
const DETERMINER =
  /(?:\b(?:the|a|his|her|its|their)|['’]s)\s(?:[a-z]+ed\s)?$|(?:\b(?:and|of|for|from|to|by|before|after)|\d,)\s$|[–-]$/i;

const textBefore = (text: string, at: number): string => text.slice(Math.max(0, at - WINDOW), at);

/** Whether the words after a number make it a count or a measure, as in "1500 soldiers". */
export function countsSomething(text: string, end: number): boolean {
  const after = text.slice(end, end + WINDOW);
  return MEASURE.test(after) || PLURAL.test(after);
}

/** Whether a bare number is a year, judged by its size and by the words on either side of `span`. */
export function isYear(text: string, { start, end }: Span, number: number): boolean {
  const [before, after] = [textBefore(text, start), text.slice(end, end + WINDOW)];
  if (DESIGNATOR.test(before) || /[$£€¥₹]\s?$/.test(before)) return false;
  const cued = TIME_CUE.test(before);
  if (number < 1000)
    return cued && number >= 100 && /^(?:[.,;)]|$|\s(?:he|she|it|they|the|and|by|at|to)\b)/.test(after);
  if (number > (cued ? 2200 : 2099)) return false;
  // "Her 1994 second album" has a year; "1994 seconds" has none.
  if (MEASURE.test(after) && !(/^\s(?:second|year)\b/.test(after) && (cued || DETERMINER.test(before))))
    return false;
  if (cued) return true;
  // A round number is far more often a count than any other is.
  const isRound = number % 50 === 0;
  if (isRound && (AMOUNT_CUE.test(before) || /^-(?!era)[a-z]/.test(after))) return false;
  if (!PLURAL.test(after)) return true;
  if (HEAD_COUNT.test(after)) return false;
  if (isRound) return number >= 1950 && /\b(?:the|his|her|its|their)\s$/i.test(before);
  return DETERMINER.test(before) || (number >= 1900 && !TAKES_COUNT.test(before));
}
