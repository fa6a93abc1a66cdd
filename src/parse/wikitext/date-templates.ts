import { like, type Renderer, type Renderers, type TemplateCall } from './template-call.js';

/** The library takes a second date for a time of day, and a zero for a day or a month. */
const dayOnly = ({ args }: TemplateCall): string[] => args.slice(0, 3).map((arg) => arg.replace(/^0+$/, ''));

/** Of a date in one argument, such as "4 July 1961", the library keeps only the first number. */
const isWrittenOut = ({ args }: TemplateCall): boolean => /\D/.test(args[0] ?? '');

const date: Renderer = (call) =>
  isWrittenOut(call)
    ? (call.args[0] ?? '')
    : call.library.render({ ...call, name: 'start date', args: dayOnly(call) });

const asOf: Renderer = (call) =>
  call.library.render({
    ...call,
    name: 'as of',
    ...(isWrittenOut(call)
      ? { args: [], named: new Map(call.named).set('pre', call.args[0] ?? '') }
      : { args: dayOnly(call) }),
  });

const prefixed =
  (prefix: string) =>
  ({ args }: TemplateCall): string =>
    `${prefix} ${args.slice(0, 2).join('–')}`;

export const DATE_TEMPLATES: Renderers = {
  'birth date|birthdate|birth date and age|birthdate and age|bda|dob|death date|death date and age|dda': date,
  'start date|start date and age|end date|end date and age|film date|release date|dts': date,
  'as of|asof': asOf,
  // The library adds today's age to a birth year.
  'birth year and age|birth year|death year': ({ args }) => args[0] ?? '',
  // It loses the end of a range, and fails on a reign with no end.
  'circa|c.|ca': prefixed('c.'),
  'floruit|fl.|fl': prefixed('fl.'),
  'reign|r.': prefixed('r.'),
  // It does not know these.
  'oldstyledatedy|old style date': like('oldstyledate'),
  oldstyledateny: like('date'),
  'bc|bce': ({ args }) => `${args[0] ?? ''} BC`,
  'ad|ce': prefixed('AD'),
};
