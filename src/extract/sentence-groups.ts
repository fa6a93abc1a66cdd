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

/** Of a triple's main sentences it reads only the likeliest. Qualifiers take more, as each term of an office has its own. */
const MOST_READ = { plain: 2, qualified: 4 };

/** The candidates of one pair and property in one main sentence. */
export interface AskedProperty {
  row: number;
  isQualified: boolean;
  signature: Signature;
  candidates: Candidate[];
  /** The candidates of the same triple anywhere in its window, of which one holds the roles. */
  inWindow: Candidate[];
  /** Those in the triple's less likely sentences, which are corrected as these are, unread. */
  followers: Candidate[];
}

export interface SentenceGroup extends Question {
  properties: AskedProperty[];
}

/** For each mention, the number of its cluster. */
export type ThingNumbers = ReadonlyMap<Mention, number>;

export function thingNumbers({ clusters }: Encoded): ThingNumbers {
  const numbers = new Map<Mention, number>();
  for (const [thing, own] of clusters.entries()) for (const mention of own) numbers.set(mention, thing);
  return numbers;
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

const candidatesOf = (some: readonly Placed[]): Candidate[] => some.map(({ candidate }) => candidate);

/** What to ask of one triple, in each main sentence that is worth reading. */
function questionsOn(
  triple: readonly Placed[],
  { properties }: ModelSpec,
  features: PageFeatures,
): { pair: Pair; asked: AskedProperty }[] {
  const { row } = at(triple, 0);
  const signature = at(properties, row);
  const mains = [...groupBy(triple, ({ pair }) => pair.main).values()]
    .map((same) => ({
      ...at(same, 0),
      same,
      pooled: logSumExp(same.map(({ candidate }) => candidate.logit)),
    }))
    .filter(({ pair, pooled }) => pooled > LEAST_READ && features.canRead(pair.main))
    .sort((a, b) => b.pooled - a.pooled);
  const unread = mains.splice(signature.roles.length ? MOST_READ.qualified : MOST_READ.plain);
  return mains.map(({ pair, candidate: { window }, same, pooled }, rank) => ({
    pair,
    asked: {
      row,
      signature,
      isQualified: wantsQualifiers(signature, pooled),
      candidates: candidatesOf(same),
      inWindow: candidatesOf(triple).filter((one) => one.window === window),
      followers: rank === mains.length - 1 ? unread.flatMap((one) => candidatesOf(one.same)) : [],
    },
  }));
}

/** What the extractor is to read of a page: a group for each two things in each main sentence that may relate them. */
export function sentenceGroups(document: Encoded, states: PageStates, spec: ModelSpec): SentenceGroup[] {
  const taught = taughtCandidates(document, spec);
  if (!taught.length) return [];
  const page = { sentences: document.prose.sentences, things: document.clusters };
  const features = new PageFeatures(page, spec.sizes.words ? undefined : states);
  const questions = [
    ...groupBy(taught, ({ row, pair }) => [pair.subject, row, pair.value].join()).values(),
  ].flatMap((triple) => questionsOn(triple, spec, features));
  return [...groupBy(questions, ({ pair }) => [pair.subject, pair.value, pair.main].join()).values()].map(
    (own) => {
      const [{ pair }, properties] = [at(own, 0), own.map(({ asked }) => asked)];
      const supplementary = properties.some(({ isQualified }) => isQualified)
        ? features.supplementsOf(pair)
        : [];
      return { properties, views: features.views(pair, supplementary) };
    },
  );
}

/** Other sentences than the main one are worth reading only for the qualifiers of a likely fact. */
export function wantsQualifiers({ roles }: Signature, logit: number): boolean {
  return roles.length > 0 && logit > LEAST_QUALIFIED;
}
