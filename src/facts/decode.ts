import type { PageCandidates } from '../../schemas/groups.js';
import type { Signature } from '../../schemas/model.js';
import type { Qualifier, Value } from '../../schemas/value.js';
import { at, groupBy } from '../lists.js';
import type { Reading } from '../model/reading.js';
import { contradicts, valuesAgree } from './agreement.js';
import { daySpan } from './time.js';

export const THRESHOLD = 0.5;
/** Above this the scores no longer tell readings apart, and the one that the page gives first is the plainest. */
const SURE = 0.8;

const [START_TIME, END_TIME] = ['P580', 'P582'];

/** A fact about the page's subject, before it is named. */
export interface Finding {
  property: string;
  value: Value;
  qualifiers: Qualifier[];
  /** Each lists its main sentence, then those that gave a qualifier. */
  evidence: { sentences: number[]; confidence: number }[];
}

/** Turns a page's readings into its facts. It is deterministic, and takes the surest readings first. */
export function decode(
  page: PageCandidates,
  readings: readonly Reading[],
  signatures: readonly Signature[],
): Finding[] {
  // A sentence that lost words makes poor evidence, so it yields to a whole one that is as sure.
  const gaps = ({ candidate }: Reading): number =>
    Number(page.sentences[at(page.candidates, candidate).main]?.incomplete ?? false);
  const confident = readings
    .filter(({ confidence }) => confidence >= THRESHOLD)
    .sort(
      (a, b) =>
        Math.min(SURE, b.confidence) - Math.min(SURE, a.confidence) ||
        gaps(a) - gaps(b) ||
        a.candidate - b.candidate,
    );
  const byProperty = groupBy(confident, ({ property }) => property);
  return signatures.flatMap(({ id, singleValued }) => {
    const findings = (byProperty.get(id) ?? []).flatMap((reading) => findingsOf(page, reading));
    const [best] = findings;
    return merge(
      singleValued && best ? findings.filter(({ value }) => valuesAgree(value, best.value)) : findings,
    );
  });
}

type Filler = Reading['roles'][number];

/**
 * A reading is one fact, unless its main sentence fills a role twice ("in 1921, and again from 1930 to 1934"): then
 * another fact starts there. A role that the main sentence leaves empty takes its best filler from elsewhere.
 */
function fillersByFact({ roles }: Reading, main: number): Filler[][] {
  const confident = roles.filter(({ confidence }) => confidence >= THRESHOLD);
  const facts: Filler[][] = [[]];
  for (const filler of confident.filter(({ sentence }) => sentence === main)) {
    const current = at(facts, facts.length - 1);
    if (current.some(({ role }) => role === filler.role)) facts.push([filler]);
    else current.push(filler);
  }
  for (const filler of confident.toSorted((a, b) => b.confidence - a.confidence)) {
    if (!facts.some((fact) => fact.some(({ role }) => role === filler.role))) at(facts, 0).push(filler);
  }
  return facts;
}

function findingsOf(page: PageCandidates, reading: Reading): Finding[] {
  const { main, referent } = at(page.candidates, reading.candidate);
  return fillersByFact(reading, main).map((fillers) => {
    const qualifiers = fillers.map(({ role, referent }) => ({
      property: role,
      value: at(page.referents, referent).value,
    }));
    const sentences = reading.selected.filter(
      (i) => i === main || fillers.some(({ sentence }) => sentence === i),
    );
    return {
      property: reading.property,
      value: at(page.referents, referent).value,
      qualifiers: endsBeforeStart(qualifiers)
        ? qualifiers.filter(({ property }) => property !== END_TIME)
        : qualifiers,
      evidence: [{ sentences, confidence: reading.confidence }],
    };
  });
}

function endsBeforeStart(qualifiers: readonly Qualifier[]): boolean {
  const [start, end] = [START_TIME, END_TIME].map(
    (role) => qualifiers.find(({ property }) => property === role)?.value,
  );
  return start?.type === 'time' && end?.type === 'time' && daySpan(end)[1] < daySpan(start)[0];
}

function finer(a: Value, b: Value): Value {
  return a.type === 'time' && b.type === 'time' && b.precision > a.precision ? b : a;
}

function stated({ value, qualifiers }: Finding): string {
  return JSON.stringify([value, qualifiers]);
}

/** Readings of one value merge where their qualifiers are compatible, and keep the finest date. */
function merge(findings: readonly Finding[]): Finding[] {
  const merged: Finding[] = [];
  for (const finding of findings) {
    const target = merged.find(
      ({ value, qualifiers }) =>
        valuesAgree(value, finding.value) &&
        !finding.qualifiers.some((qualifier) => contradicts(qualifiers, qualifier)) &&
        !endsBeforeStart([...qualifiers, ...finding.qualifiers]),
    );
    if (!target) {
      merged.push(finding);
      continue;
    }
    const before = stated(target);
    const byRole = groupBy([...target.qualifiers, ...finding.qualifiers], ({ property }) => property);
    target.qualifiers = [...byRole].map(([property, same]) => ({
      property,
      value: same.map(({ value }) => value).reduce(finer),
    }));
    target.value = finer(target.value, finding.value);
    // A sentence that adds nothing is mostly one that only names the value again, and makes poor evidence.
    const isNew = ({ sentences }: Finding['evidence'][number]): boolean =>
      !target.evidence.some((other) => other.sentences.join() === sentences.join());
    if (stated(target) !== before) target.evidence.push(...finding.evidence.filter(isNew));
    const first = at(target.evidence, 0);
    first.confidence = Math.max(first.confidence, at(finding.evidence, 0).confidence);
  }
  return merged;
}
