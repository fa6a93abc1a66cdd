import type { ShownFact, ShownValue } from '../../../../graph/browse/shown-facts.js';

/** Importing these would bring the schemas, and their library, into the page. */
const [START_TIME, END_TIME] = ['P580', 'P582'];

/** When a fact holds, in years with fractions. */
export interface Term {
  from: number;
  to: number;
  /** The side for which the text gives no date. */
  open?: 'start' | 'end';
  text: string;
}

export function termOf({ value, qualifiers }: ShownFact): Term | undefined {
  const valueOf = (role: string): ShownValue | undefined =>
    qualifiers.find(({ property }) => property === role)?.value;
  const [start, end] = [valueOf(START_TIME), valueOf(END_TIME)];
  if (start?.years && end?.years) {
    const years = [...start.years, ...end.years];
    return { from: Math.min(...years), to: Math.max(...years), text: `${start.label} to ${end.label}` };
  }
  if (start?.years) {
    const text = end ? `${start.label} to an unknown date` : `from ${start.label}`;
    return { from: start.years[0], to: start.years[1], open: 'end', text };
  }
  if (end?.years) return { from: end.years[0], to: end.years[1], open: 'start', text: `until ${end.label}` };
  const point = [value, ...qualifiers.map(({ value }) => value)].find(({ years }) => years);
  return point?.years && { from: point.years[0], to: point.years[1], text: point.label };
}
