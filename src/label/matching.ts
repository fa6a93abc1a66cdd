import type { Statement } from '../../schemas/entity.js';
import type { LabelledPage } from '../../schemas/groups.js';
import type { Value } from '../../schemas/value.js';
import { INSTANCE_OF } from '../core/classes.js';
import { valueKey } from '../core/identity.js';
import { PRECISION, timeParts } from '../core/time.js';
import { at, groupBy } from '../core/lists.js';
import type { Namesakes } from './namesakes.js';
import { states } from './weak-rule.js';

/** Values that agree have one key, but for dates at a year's turn in two calendars, and for decades and longer. */
function roughKey(value: Value): string | number {
  if (value.type === 'time') return timeParts(value).year;
  return value.type === 'quantity' ? `amount ${Number(value.amount)}` : valueKey(value);
}

/** Finds the page's things that state the value of a statement or a qualifier. */
export function matcher(
  { things }: LabelledPage,
  namesakes: Namesakes,
): (claim: Pick<Statement, 'property' | 'value'>) => number[] {
  const valueOf = (thing: number): Value => at(things, thing).value;
  const byKey = groupBy(things.keys(), (thing) => roughKey(valueOf(thing)));
  const times = [...things.keys()].filter((thing) => valueOf(thing).type === 'time');
  const near = (value: Value): number[] => {
    if (value.type !== 'time') return byKey.get(roughKey(value)) ?? [];
    if (value.precision < PRECISION.year) return times;
    return [-1, 0, 1].flatMap((offset) => byKey.get(timeParts(value).year + offset) ?? []);
  };
  return ({ property, value }) => {
    // A class is called by common words, which are many other things' names.
    const bearers =
      value.type === 'entity' && property !== INSTANCE_OF ? (namesakes.get(value.id) ?? []) : [];
    return [...new Set([...near(value).filter((thing) => states(valueOf(thing), value)), ...bearers])];
  };
}
