import type { EncoderSpec } from '../../schemas/encoder.js';
import type { RoleQuestion } from '../core/encoder.js';
import { best, logSumExp } from '../core/odds.js';
import { at, chunk, groupBy, flatten } from '../core/lists.js';
import type { PairScore, WindowMentions } from './pairs.js';

export interface QualifiedPair extends PairScore {
  roles: { role: string; mention: number; logit: number }[];
  ended?: number;
}

/** A fact with a lower logit in its window is hopeless there, or not worth its qualifiers. */
export const [LEAST_KEPT, LEAST_QUALIFIED] = [-3.5, -1.5];
/** A qualifier with a lower logit is left out, and the extractor takes it to have this. */
export const UNREAD_ROLE = -4;
/** A role is read at this many of the three things' closest mentions, as in training. */
const ANCHORS = 2;
/** So that the work for a list of names grows with its facts, and not with their square. */
const NEAREST_THINGS = 16;
const QUESTIONS_AT_ONCE = 1024;
/** Of one window, where prose has some sixty. In a bare run of names every pair is a little likely, and a page of those would fill the memory. */
export const MOST_PAIRS = 1000;

/** Three mentions: of a fact's subject, of its value, and of a third thing. */
type Anchor = Omit<RoleQuestion, 'property'>;

/** For a fact's value, and then each of the things that stand nearest to it, the closest mentions of the three. */
function anchorsOf(subjects: number[], values: number[], { mentions, clusters }: WindowMentions): Anchor[][] {
  const gap = (a: number, b: number): number => Math.abs(mentions[a]!.first - mentions[b]!.first);
  const spread = ({ subject, value, qualifier }: Anchor): number =>
    gap(subject, value) + gap(value, qualifier) + gap(subject, qualifier);
  const nearest = (among: number[], to: number): number[] =>
    among.length <= ANCHORS ? among : among.toSorted((a, b) => gap(a, to) - gap(b, to)).slice(0, ANCHORS);
  const closest = (cluster: number[]): Anchor[] => {
    const anchors: Anchor[] = [];
    for (const qualifier of cluster)
      for (const value of nearest(values, qualifier))
        for (const subject of nearest(subjects, value)) anchors.push({ subject, value, qualifier });
    return anchors.sort((a, b) => spread(a) - spread(b)).slice(0, ANCHORS);
  };
  // Between two mentions that are far apart all things have one spread, and those beside the value count.
  const distance = (anchor: Anchor): number => spread(anchor) + gap(anchor.value, anchor.qualifier);
  const others = clusters
    .filter((cluster) => cluster !== subjects && cluster !== values)
    .map(closest)
    .sort((a, b) => distance(a[0]!) - distance(b[0]!))
    .slice(0, NEAREST_THINGS);
  return [closest(values), ...others];
}

/** In their own order. */
function likeliest(pairs: QualifiedPair[]): QualifiedPair[] {
  if (pairs.length <= MOST_PAIRS) return pairs;
  const kept = new Set(pairs.toSorted((a, b) => b.logit - a.logit).slice(0, MOST_PAIRS));
  return pairs.filter((pair) => kept.has(pair));
}

/**
 * Leaves out the pairs of a hopeless fact, and looks for the qualifiers of each likely one among the window's other
 * things. They go to its surest pair.
 */
export async function scoreRoles(
  scores: readonly PairScore[],
  window: WindowMentions,
  { qualifiers }: EncoderSpec,
): Promise<QualifiedPair[]> {
  const { clusters, encoded } = window;
  const clusterOf = new Map(
    clusters.flatMap((cluster, number) => cluster.map((mention) => [mention, number])),
  );
  const endsOf = ({ subject, value }: PairScore): [number, number] => [
    clusterOf.get(subject)!,
    clusterOf.get(value)!,
  ];
  const pairs: QualifiedPair[] = [];
  const questions: { pair: QualifiedPair; anchors: Anchor[]; isOfValue: boolean }[] = [];
  for (const ofThings of groupBy(scores, (score) => endsOf(score).join()).values()) {
    const [subject, value] = endsOf(at(ofThings, 0));
    let nearby: Anchor[][] | undefined;
    for (const same of groupBy(ofThings, ({ property }) => property).values()) {
      const pooled = logSumExp(same.map(({ logit }) => logit));
      if (pooled < LEAST_KEPT) continue;
      const own = same.map((score): QualifiedPair => ({ ...score, roles: [] }));
      pairs.push(...own);
      if (pooled < LEAST_QUALIFIED) continue;
      const pair = best(own, ({ logit }) => logit)!;
      nearby ??= anchorsOf(at(clusters, subject), at(clusters, value), window);
      questions.push(...nearby.map((anchors, n) => ({ pair, anchors, isOfValue: !n })));
    }
  }
  for (const some of chunk(questions, QUESTIONS_AT_ONCE)) {
    const asked = some.map(({ pair: { property }, anchors }) =>
      anchors.map((anchor) => ({ property, ...anchor })),
    );
    const { data, columns } = await encoded.roles(flatten(asked));
    let first = 0;
    for (const { pair, anchors, isOfValue } of some) {
      const end = first + anchors.length * columns;
      const logitOf = (column: number): number => {
        let odds = 0;
        for (let i = first + column; i < end; i += columns)
          if (data[i]! > 2 * UNREAD_ROLE) odds += Math.exp(data[i]!);
        return Math.log(odds);
      };
      if (isOfValue) pair.ended = logitOf(qualifiers.length);
      else
        qualifiers.forEach(({ id: role }, column) => {
          const logit = logitOf(column);
          if (logit > UNREAD_ROLE) pair.roles.push({ role, mention: at(anchors, 0).qualifier, logit });
        });
      first = end;
    }
  }
  return likeliest(pairs);
}
