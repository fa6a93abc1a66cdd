import { MONTHS } from '../months.js';
import { GAP } from './marks.js';
import type { Renderers, TemplateCall } from './template-call.js';

function date({ args: [year = '', month = '', day = ''], named }: TemplateCall): string {
  const monthName = MONTHS[Number(month) - 1] ?? month;
  if (!monthName || !Number(day)) return `${monthName} ${year}`.trim();
  const monthFirst = named.has('mf') || named.get('df')?.toLowerCase() === 'us';
  return monthFirst ? `${monthName} ${Number(day)}, ${year}` : `${Number(day)} ${monthName} ${year}`;
}

const prefixed =
  (prefix: string) =>
  ({ args }: TemplateCall): string =>
    `${prefix} ${args.slice(0, 2).join('–')}`;

export const DATE_TEMPLATES: Renderers = {
  'birth date|birthdate|birth date and age|birthdate and age|bda|dob|death date|death date and age|dda': date,
  'start date|start date and age|end date|end date and age|film date|release date|dts': date,
  'birth-date|birth-date and age|death-date|death-date and age|start-date|end-date|date': ({ args }) =>
    args[0] ?? '',
  'birth year and age|death year and age|birth year|death year': ({ args }) => args[0] ?? '',
  'as of|asof': (call) => {
    const { named } = call;
    const words = named.has('since') ? 'Since' : 'As of';
    const lead = named.has('bare') ? '' : `${named.has('lc') ? words.toLowerCase() : words} `;
    return named.get('alt') ?? `${lead}${date(call)}${named.get('post') ?? ''}`;
  },
  // The Old Style date names the same day, so the Gregorian one is enough.
  'oldstyledate|oldstyledatedy|old style date': ({ args }) => args.slice(0, 2).join(' '),
  oldstyledateny: ({ args }) => args[0] ?? '',
  'circa|c.|ca': prefixed('c.'),
  'floruit|fl.|fl': prefixed('fl.'),
  'reign|r.': prefixed('r.'),
  'bc|bce': ({ args }) => `${args[0] ?? ''} BC`,
  'ad|ce': prefixed('AD'),
  // These depend on the day of reading, and a revision must always read the same.
  'age|time ago|years ago|currentyear|currentmonthname|currentday': GAP,
};
