const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);

const SHORT_MONTHS = 'Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec';

/** A month's name, in full or cut short, as the source of a regular expression. */
export const MONTH_PATTERN = `(?:${[
  ...MONTHS,
  ...MONTHS.map((month) => month.toUpperCase()),
  `(?:${SHORT_MONTHS}|${SHORT_MONTHS.toUpperCase()})\\.?`,
].join('|')})`;

/** From 1 to 12. */
export function monthNumber(name: string): number {
  const stem = name.slice(0, 3).toLowerCase();
  return MONTHS.findIndex((month) => month.toLowerCase().startsWith(stem)) + 1;
}
