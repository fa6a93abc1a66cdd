import type { Language } from '../../core/language.js';
import { findTimes } from '../../text/times.js';
import { timeAt } from './dates.js';
import { nameKey, shortNames, titleOf } from './names.js';
import { quantityAt } from './numbers.js';

export const en: Language = { datesIn: findTimes, timeAt, quantityAt, nameKey, shortNames, titleOf };
