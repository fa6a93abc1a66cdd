const LIST = /^(?:lists?|outline|index|timeline|glossary|comparison) of /i;

/** How Wikipedia titles an article on one side of a subject: "Economy of Velmark", "Tourism in Lunsby", "1990 in music". */
const ASPECT = new RegExp(
  `^(${[
    '(?:\\p{L}+ )?history',
    'geography|geology|climate|wildlife|flora|fauna',
    'economy|demographics|demography|languages|politics|foreign relations',
    'culture|music|cinema|architecture|literature|cuisine|media',
  ].join('|')}) of |^(\\S+) in `,
  'iu',
);

/** Enough of each word to tell it in another form. */
const stemsOf = (text: string): string[] =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => word.slice(0, 4));

function isAmong(words: string, others: string): boolean {
  const known = stemsOf(others);
  return stemsOf(words).every((stem) => known.some((other) => stem.startsWith(other)));
}

/**
 * Whether a link leads to where its words are written about, and not to the thing that they name: to a list, to one
 * side of a subject, or to a section of another thing's article.
 */
export function isFurtherReading(label: string, title: string, hasSection: boolean): boolean {
  if (isAmong(title, label)) return false;
  const [, of, within] = ASPECT.exec(title) ?? [];
  const aspect = of ?? within;
  return LIST.test(title) || (!!aspect && !isAmong(aspect, label)) || (hasSection && !isAmong(label, title));
}
