import type { Prose } from '../../schemas/prose.js';
import { best } from '../core/odds.js';
import { sum } from '../core/lists.js';
import { byIdentity } from '../core/memo.js';
import { languageOf } from '../lang/en/other-languages.js';
import type { Paragraph, RunningText } from './paragraph.js';

const UNTOLD = '';
const told = byIdentity((body: RunningText) => languageOf(body.text) ?? UNTOLD);
const lengthOf = (paragraphs: Paragraph[]): number => sum(paragraphs.map(({ body }) => body.text.length));

/** Sets aside the paragraphs in other languages. One that is too short to tell goes with most of its page. */
export function englishOnly(all: Paragraph[]): Pick<Prose, 'unread'> & { paragraphs: Paragraph[] } {
  const english = all.filter(({ body }) => told(body) === 'English');
  const other = all.filter(({ body }) => ![UNTOLD, 'English'].includes(told(body)));
  const longest = best(other, ({ body }) => body.text.length);
  if (!longest) return { paragraphs: all };
  const dropped = new Set(other);
  const paragraphs = lengthOf(other) > lengthOf(english) ? english : all.filter((one) => !dropped.has(one));
  return { paragraphs, unread: { language: told(longest.body), paragraphs: all.length - paragraphs.length } };
}
