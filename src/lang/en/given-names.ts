/** Each given name, and then its other forms. One that is short for several, such as "Chris", is left out. */
const FORMS =
  'andrew andy,anthony tony,barbara barb,benjamin ben,bernard bernie,bradley brad,charles chuck charlie,' +
  'daniel dan danny,david dave,deborah debbie,donald don,douglas doug,edward ed eddie,elizabeth liz beth,' +
  'frederick fred,geoffrey geoff,gerald gerry,gregory greg,henry hank,james jim jimmy,jeffrey jeff,jennifer jenny,' +
  'jonathan jon,joseph joe,joshua josh,katherine kathy,kenneth ken,lawrence larry,margaret maggie meg,matthew matt,' +
  'michael mike,nicholas nick,pamela pam,peter pete,philip phillip phil,raymond ray,rebecca becky,' +
  'richard dick rick,robert bob bobby rob,ronald ron,stanley stan,stephen steven steve,susan sue,' +
  'thomas tom tommy,timothy tim,vincent vince,walter walt,william bill billy';

const FULL = new Map(
  FORMS.split(',').flatMap((line) => line.split(' ').map((form, _, [full = form]) => [form, full] as const)),
);

export const fullGivenName = (key: string): string => FULL.get(key) ?? key;
