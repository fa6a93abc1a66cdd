import type { Language } from '../../core/language.js';
import articles from './articles.json' with { type: 'json' };
import { timeAt, timesIn } from './dates.js';
import { abbreviates } from './firm-names.js';
import { nameParts } from './name-parts.js';
import { nameKey, shortNames, titleOf } from './names.js';
import { quantityAt } from './numbers.js';
import { askedKinds } from './questions.js';

export const en: Language = {
  datesIn: timesIn,
  timeAt,
  quantityAt,
  nameKey,
  shortNames,
  nameParts,
  abbreviates,
  titleOf,
  askedKinds,
  articles,
};
