import type { ModelSpec, Signature } from '../../schemas/model.js';
import { mainSentence, type Candidate, type Encoded, type Mention } from '../core/document.js';
import { logSumExp } from '../core/odds.js';
import { scopeOf } from '../core/scope.js';
import type { PageStates } from '../encode/states.js';
import { at, groupBy } from '../core/lists.js';
import { PageFeatures, type Pair } from './features.js';
import type { Question } from './read-groups.js';
import { LEAST_QUALIFIED } from '../encode/roles.js';

/** The extractor reads a pair where the pair scorer gives it at least this logit. Of those just below, it would raise one in eighty. */
export const LEAST_READ = -2;

/** The candidates of one pair and property in one main sentence. */
export interface AskedProperty {
  row: number;
  isQualified: boolean;
  signature: Signature;
  candidates: Candidate[];
  /** The candidates of the same triple anywhere in its window, of which one holds the roles. */
  inWindow: Candidate[];
}

export interface SentenceGroup extends Question {
  properties: AskedProperty[];
}

/** For each mention, the number of its cluster. */
export type ThingNumbers = ReadonlyMap<Mention, number>;

export function thingNumbers({ clusters }: Encoded): ThingNumbers {
  return new Map(clusters.flatMap((own, thing) => own.map((mention) => [mention, thing])));
}

interface Placed {
  candidate: Candidate;
  row: number;
  pair: Pair;
}

/** The candidates whose property rounds have taught in their scope. */
function taughtCandidates(document: Encoded, { properties }: ModelSpec): Placed[] {
  const thingOf = thingNumbers(document);
  const rows = new Map(properties.map(({ id }, row) => [id, row]));
  return document.candidates.flatMap((candidate) => {
    const [subject, value] = [thingOf.get(candidate.subject), thingOf.get(candidate.value)];
    if (subject === undefined || value === undefined || subject === value) return [];
    const row = rows.get(candidate.property)!;
    return at(properties, row).taught.includes(scopeOf(document, at(document.clusters, subject)))
      ? [{ candidate, row, pair: { subject, value, main: mainSentence(candidate) } }]
      : [];
  });
}

const tripleOf = ({ candidate, row, pair }: Placed): string =>
  [candidate.window, pair.subject, row, pair.value].join();
const candidatesOf = (some: readonly Placed[]): Candidate[] => some.map(({ candidate }) => candidate);

/** What the extractor is to read of a page: a group for each two things in each main sentence that may relate them. */
export function sentenceGroups(document: Encoded, states: PageStates, spec: ModelSpec): SentenceGroup[] {
  const taught = taughtCandidates(document, spec);
  if (!taught.length) return [];
  const page = { sentences: document.prose.sentences, things: document.clusters };
  const features = new PageFeatures(page, spec.sizes.words ? undefined : states);
  const byTriple = groupBy(taught, tripleOf);

  const asked = (row: number, same: Placed[]): AskedProperty[] => {
    const [signature, candidates] = [at(spec.properties, row), candidatesOf(same)];
    const pooled = logSumExp(candidates.map(({ logit }) => logit));
    if (pooled <= LEAST_READ) return [];
    const inWindow = candidatesOf(byTriple.get(tripleOf(at(same, 0))) ?? []);
    return [{ row, signature, candidates, inWindow, isQualified: wantsQualifiers(signature, pooled) }];
  };
  return [...groupBy(taught, ({ pair }) => [pair.subject, pair.value, pair.main].join()).values()].flatMap(
    (own) => {
      const { pair } = at(own, 0);
      const properties = [...groupBy(own, ({ row }) => row)].flatMap(([row, same]) => asked(row, same));
      if (!properties.length || !features.canRead(pair.main)) return [];
      const supplementary = properties.some(({ isQualified }) => isQualified)
        ? features.supplementsOf(pair)
        : [];
      return [{ properties, views: features.views(pair, supplementary) }];
    },
  );
}

/** Other sentences than the main one are worth reading only for the qualifiers of a likely fact. */
export function wantsQualifiers({ roles }: Signature, logit: number): boolean {
  return roles.length > 0 && logit > LEAST_QUALIFIED;
}
