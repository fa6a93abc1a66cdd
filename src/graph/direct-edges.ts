import { deburr } from 'es-toolkit/string/deburr';
import { EDGES, NODES, type DirectEdge, type FactNode } from '../../schemas/graph.js';
import { digest } from '../core/identity.js';
import { compareText } from '../core/version.js';

const LONGEST_TYPE = 60;
/** LadybugDB names its tables without regard to case. */
const RESERVED = new Set([...Object.keys(EDGES), ...Object.keys(NODES)].map((name) => name.toUpperCase()));

function safeWords(text: string): string {
  const words =
    deburr(text)
      .toUpperCase()
      .match(/[A-Z0-9]+/g) ?? [];
  return words.join('_').slice(0, LONGEST_TYPE);
}

/** "Educated at" gives `EDUCATED_AT`. It has only capitals, digits and underscores, so a statement may hold it. */
export function edgeType(property: string, label: string): string {
  const type =
    safeWords(label) || safeWords(property) || `RELATION_${safeWords(digest(property).slice(0, 8))}`;
  return RESERVED.has(type) || /^\d/.test(type) ? `HAS_${type}` : type;
}

/** One of the facts of a triple. */
export type Reading = Pick<
  FactNode,
  'id' | 'confidence' | `${'start' | 'end'}${'Earliest' | 'Latest'}` | 'ended' | 'writtenOn'
>;
export type Term = Omit<DirectEdge, 'id' | 'property' | 'label'>;

type Days = [first: string, last: string];

interface Gathered {
  start?: Days;
  end?: Days;
  readings: Reading[];
}

const days = (first: string | null, last: string | null): Days | undefined =>
  first && last ? [first, last] : undefined;
const startOf = ({ startEarliest, startLatest }: Reading): Days | undefined =>
  days(startEarliest, startLatest);
const endOf = ({ endEarliest, endLatest }: Reading): Days | undefined => days(endEarliest, endLatest);
const overlap = (a: Days | undefined, b: Days): boolean => !!a && a[0] <= b[1] && b[0] <= a[1];
const lengthOf = (span: Days | undefined): number =>
  span ? Date.parse(span[1]) - Date.parse(span[0]) : 1e15;
const known = (all: (string | null | undefined)[]): string[] => all.filter((day) => !!day).sort() as string[];

/** Those with a start first, then those with an end, each the most precise first. */
function byPrecision(a: Reading, b: Reading): number {
  const [byStart, byEnd] = [startOf, endOf].map((spanOf) => lengthOf(spanOf(a)) - lengthOf(spanOf(b)));
  return byStart || byEnd || compareText(a.id, b.id);
}

/** `terms` are in the order of their starts. */
function termFor(reading: Reading, terms: Gathered[]): Gathered | undefined {
  const [start, end] = [startOf(reading), endOf(reading)];
  if (start) return terms.find((term) => overlap(term.start, start));
  const begunBy = (day: string | null): Gathered | undefined =>
    terms.findLast((term) => !day || !term.start || term.start[0] <= day);
  if (!end) return begunBy(reading.writtenOn) ?? (reading.ended ? undefined : terms[0]);
  const last = begunBy(end[1]);
  return terms.find((term) => overlap(term.end, end)) ?? (last?.end ? undefined : last);
}

/** Of two ends that agree, the more precise, and of two that don't, the later. */
function likelierEnd(a: Days | undefined, b: Days | undefined): Days | undefined {
  if (!a || !b) return a ?? b;
  return (overlap(a, b) ? lengthOf(a) <= lengthOf(b) : a[0] > b[0]) ? a : b;
}

/** "She became chief in 2010" says nothing of the day on which that was written, but "she is chief" does. */
function heldOn(reading: Reading): string | undefined {
  const { writtenOn, startLatest, endLatest, ended } = reading;
  if (ended && !endLatest) return startLatest ?? undefined;
  return known([writtenOn, endLatest ?? startLatest])[0];
}

/** Gathers the facts of one triple into its terms: "from 2006" and "2006 to 2010" are one, and "from 2014" another. */
export function termsOf(readings: readonly Reading[]): Term[] {
  const terms: Gathered[] = [];
  for (const reading of readings.toSorted(byPrecision)) {
    const term = termFor(reading, terms) ?? { start: startOf(reading), readings: [] };
    if (!term.readings.length) terms.push(term);
    term.readings.push(reading);
    term.end = likelierEnd(term.end, endOf(reading));
    terms.sort((a, b) => compareText(a.start?.[0] ?? '', b.start?.[0] ?? ''));
  }
  return terms.map(({ start, end, readings }) => ({
    facts: readings.map(({ id }) => id).sort(),
    confidence: readings.reduce((highest, { confidence }) => Math.max(highest, confidence ?? 0), 0),
    since: start?.[0] ?? null,
    until: end?.[1] ?? null,
    ended: readings.some(({ ended }) => ended),
    asOf: known([known(readings.map(heldOn)).at(-1), end?.[1]])[0] ?? null,
  }));
}
