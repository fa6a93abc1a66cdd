import type { Candidate, PageCandidates } from '../../schemas/groups.js';
import type { Atom } from '../constraints/atom.js';
import { at, groupBy } from '../lists.js';
import type { Reading, Scores } from '../model/reading.js';

const THRESHOLD = 0.5;
/** Below this the extractor's word is final. */
const LEAST_SCORE = 0.02;
/** Of one property's values, or one role's fillers, that the extractor doubts. */
const MAX_DOUBTFUL = 10;

/** A place where the extractor read a hypothesis. */
export interface Occurrence {
  reading: Reading;
  candidate: Candidate;
  /** The sentence that has the value. */
  sentence: number;
  /** For a qualifier, that of its role. */
  confidence: number;
  scores: Scores;
}

/** A triple or a qualifier that a page may state: one variable of the decoder. */
export interface Hypothesis extends Atom {
  owner?: Hypothesis;
  referent: number;
  /** The extractor's confidence, at its best. */
  score: number;
  /** The surest first. */
  occurrences: Occurrence[];
  /** Those that a fact is built from if it is accepted: all that pass the threshold, or else the best. */
  places: Occurrence[];
}

function mentionKeys(page: PageCandidates, referent: number, places: readonly Occurrence[]): string[] {
  return [...new Set(places.map(({ sentence }) => sentence))].flatMap((sentence) =>
    at(page.sentences, sentence)
      .mentions.filter((mention) => mention.referent === referent)
      .map(({ start }) => `${sentence}:${start}`),
  );
}

interface Sighting extends Occurrence {
  property: string;
  referent: number;
  score: number;
}

/** One hypothesis for each property and referent, the surest first. */
function gather(page: PageCandidates, sightings: Sighting[], owner?: Hypothesis): Hypothesis[] {
  const sorted = sightings.filter(({ score }) => score >= LEAST_SCORE).sort((a, b) => b.score - a.score);
  const doubtful = new Map<string, number>();
  return [...groupBy(sorted, ({ property, referent }) => `${property} ${referent}`).values()].flatMap(
    (occurrences): Hypothesis[] => {
      const { property, referent, score } = at(occurrences, 0);
      const isLikely = score >= THRESHOLD;
      if (!isLikely) doubtful.set(property, (doubtful.get(property) ?? 0) + 1);
      if ((doubtful.get(property) ?? 0) > MAX_DOUBTFUL) return [];
      const places = occurrences.filter((occurrence) => occurrence.score >= Math.min(THRESHOLD, score));
      const { value, types } = at(page.referents, referent);
      const groups = places.map(({ reading }) => reading.candidate);
      const mentions = mentionKeys(page, referent, places);
      return [
        { property, value, types, owner, isLikely, groups, mentions, referent, score, occurrences, places },
      ];
    },
  );
}

function qualifiersOf(page: PageCandidates, triple: Hypothesis): Hypothesis[] {
  const sightings = triple.occurrences.flatMap((occurrence) => {
    const { reading, candidate } = occurrence;
    // A role is no surer than the reading that it hangs on, unless that reading stands with its triple.
    const ceiling = triple.places.includes(occurrence) ? 1 : reading.confidence;
    return reading.roles.map(({ role, referent, sentence, confidence, scores }): Sighting => ({
      ...{ reading, candidate, sentence, confidence, scores },
      ...{ property: role, referent, score: Math.min(ceiling, confidence) },
    }));
  });
  return gather(page, sightings, triple);
}

/** The triples and then the qualifiers, each in falling order of score. A qualifier's is given that its triple holds. */
export function hypothesesOf(page: PageCandidates, readings: readonly Reading[]): Hypothesis[] {
  // Readings come in the order of their batches, which must not break a tie.
  const sightings = readings
    .toSorted((a, b) => a.candidate - b.candidate)
    .map((reading): Sighting => {
      const [{ property, confidence, scores }, candidate] = [reading, at(page.candidates, reading.candidate)];
      const { main: sentence, referent } = candidate;
      return { reading, candidate, sentence, confidence, scores, property, referent, score: confidence };
    });
  const triples = gather(page, sightings);
  const qualifiers = triples.flatMap((triple) => qualifiersOf(page, triple));
  return [
    ...triples,
    ...qualifiers.sort((a, b) => b.score * (b.owner?.score ?? 1) - a.score * (a.owner?.score ?? 1)),
  ];
}
