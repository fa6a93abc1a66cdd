import type { PageCandidates } from '../../schemas/groups.js';
import { contradicts, valuesAgree } from '../facts/agreement.js';
import { isBefore } from '../facts/time.js';
import { at, groupBy } from '../lists.js';
import type { Reading } from '../model/reading.js';
import type { Hypothesis, Occurrence } from './hypotheses.js';

/** Above this the scores no longer tell readings apart, and the one that the page gives first is the plainest. */
const SURE = 0.8;

const [START_TIME, END_TIME] = ['P580', 'P582'];

/** The accepted hypotheses that make one fact. */
export interface Assembly {
  triple: Hypothesis;
  qualifiers: Hypothesis[];
  /** Each lists its main sentence, then those that gave a qualifier. */
  evidence: { sentences: number[]; confidence: number }[];
}

interface Filler {
  qualifier: Hypothesis;
  place: Occurrence;
}

/** Builds facts from the accepted hypotheses, each given with its confidence. It takes the surest readings first. */
export function assemble(page: PageCandidates, accepted: ReadonlyMap<Hypothesis, number>): Assembly[] {
  const byOwner = groupBy(accepted.keys(), ({ owner }) => owner);
  const readings = (byOwner.get(undefined) ?? []).flatMap((triple) => {
    const fillers = groupBy(
      (byOwner.get(triple) ?? []).flatMap((qualifier) =>
        qualifier.places.map((place) => ({ qualifier, place })),
      ),
      ({ place }) => place.reading,
    );
    return triple.occurrences
      .filter((place) => triple.places.includes(place) || fillers.has(place.reading))
      .map((place) => ({ ...place, triple, fillers: fillers.get(place.reading) ?? [] }));
  });
  // A sentence that lost words makes poor evidence, so it yields to a whole one that is as sure.
  const gaps = ({ sentence }: Occurrence): number => Number(at(page.sentences, sentence).incomplete ?? false);
  readings.sort(
    (a, b) =>
      Math.min(SURE, b.confidence) - Math.min(SURE, a.confidence) ||
      gaps(a) - gaps(b) ||
      a.reading.candidate - b.reading.candidate,
  );

  const assemblies = readings.flatMap(({ triple, reading, sentence: main, fillers }) =>
    fillersByFact(reading, main, fillers).map((own): Assembly => {
      const sentences = reading.selected.filter(
        (i) => i === main || own.some(({ place }) => place.sentence === i),
      );
      const confidence = ((accepted.get(triple) ?? 0) * reading.confidence) / triple.score;
      return {
        triple,
        qualifiers: own.map(({ qualifier }) => qualifier),
        evidence: [{ sentences, confidence }],
      };
    }),
  );
  return [...groupBy(assemblies, ({ triple }) => triple.property).values()].flatMap(merge);
}

/**
 * A reading is one fact, unless its main sentence fills a role twice ("in 1921, and again from 1930 to 1934"): then
 * another fact starts there. A role that the main sentence leaves empty takes its best filler from elsewhere.
 */
function fillersByFact({ roles }: Reading, main: number, fillers: readonly Filler[]): Filler[][] {
  const orderOf = ({ qualifier: { property, referent } }: Filler): number =>
    roles.findIndex((role) => role.sentence === main && role.role === property && role.referent === referent);
  const fills = (fact: Filler[], { qualifier }: Filler): boolean =>
    fact.some((other) => other.qualifier.property === qualifier.property);
  const clashes = (fact: Filler[], filler: Filler): boolean =>
    endsBeforeStart([...fact, filler].map(({ qualifier }) => qualifier));
  const facts: Filler[][] = [[]];
  const place = (filler: Filler, fact: Filler[]): void => {
    const { property } = filler.qualifier;
    const partners = fillers.filter(
      ({ qualifier }) => qualifier.property === (property === START_TIME ? END_TIME : START_TIME),
    );
    // A date that can't be of this term is another term's, if the reading has a date for it to go with.
    const partner = clashes(fact, filler) && partners.find((other) => !clashes([other], filler));
    if (partner) facts.push([partner, filler]);
    else fact.push(filler);
  };
  for (const filler of fillers
    .filter(({ place }) => place.sentence === main)
    .sort((a, b) => orderOf(a) - orderOf(b))) {
    const current = at(facts, facts.length - 1);
    if (fills(current, filler)) facts.push([filler]);
    else place(filler, current);
  }
  const first = at(facts, 0);
  const byFit = (a: Filler, b: Filler): number =>
    Number(a.qualifier.property === START_TIME) - Number(b.qualifier.property === START_TIME) ||
    b.place.confidence - a.place.confidence;
  // Ends come first, so that of several starts one can be taken that fits.
  for (const filler of fillers.toSorted(byFit)) {
    const hasBetter =
      clashes(first, filler) && fillers.some((other) => fills([other], filler) && !clashes(first, other));
    if (!hasBetter && !facts.some((fact) => fills(fact, filler))) place(filler, first);
  }
  return facts;
}

function endsBeforeStart(qualifiers: readonly Hypothesis[]): boolean {
  const [start, end] = [START_TIME, END_TIME].map((role) =>
    qualifiers.find(({ property }) => property === role),
  );
  return start !== undefined && end !== undefined && isBefore(end.value, start.value);
}

function finer(a: Hypothesis, b: Hypothesis): Hypothesis {
  return a.value.type === 'time' && b.value.type === 'time' && b.value.precision > a.value.precision ? b : a;
}

function stated({ triple, qualifiers }: Assembly): string {
  return [triple, ...qualifiers].map(({ property, referent }) => `${property} ${referent}`).join();
}

/** Readings of one value merge where their qualifiers are compatible, and keep the finest date. */
function merge(assemblies: readonly Assembly[]): Assembly[] {
  const merged: Assembly[] = [];
  for (const next of assemblies) {
    const target = merged.find(
      ({ triple, qualifiers }) =>
        valuesAgree(triple.value, next.triple.value) &&
        !next.qualifiers.some((qualifier) => contradicts(qualifiers, qualifier)) &&
        !endsBeforeStart([...qualifiers, ...next.qualifiers]),
    );
    if (!target) {
      merged.push(next);
      continue;
    }
    const before = stated(target);
    const byRole = groupBy([...target.qualifiers, ...next.qualifiers], ({ property }) => property);
    target.qualifiers = [...byRole.values()].map((same) => same.reduce(finer));
    target.triple = finer(target.triple, next.triple);
    // A sentence that adds nothing is mostly one that only names the value again, and makes poor evidence.
    const isNew = ({ sentences }: Assembly['evidence'][number]): boolean =>
      !target.evidence.some((other) => other.sentences.join() === sentences.join());
    if (stated(target) !== before) target.evidence.push(...next.evidence.filter(isNew));
    const first = at(target.evidence, 0);
    first.confidence = Math.max(first.confidence, at(next.evidence, 0).confidence);
  }
  return merged;
}
