import { rowOf, type EncodedMentions, type RoleQuestion } from '../core/encoder.js';
import { best, logSumExp } from '../core/odds.js';
import type { FoundMention } from '../encode/mentions.js';
import { at, chunks, groupBy } from '../lists.js';
import type { PairScore } from './pairs.js';

export interface QualifiedPair extends PairScore {
  /** By their places in the spec, and among the window's mentions. */
  roles: { role: number; mention: number; logit: number }[];
}

const LEAST_LOGIT = { fact: -2, role: -3 };
/** A role is read at this many of the three things' closest mentions, as in training. */
const ANCHORS = 2;
/** So that the work for a list of names grows with its facts, and not with their square. */
const NEAREST_THINGS = 24;
const QUESTIONS_AT_ONCE = 1024;

interface Question {
  pair: QualifiedPair;
  anchors: RoleQuestion[];
}

/** Looks for the qualifiers of each likely fact among the window's other things. They go to its surest pair. */
export async function scoreRoles(
  scores: readonly PairScore[],
  mentions: readonly FoundMention[],
  clusters: readonly number[][],
  encoded: EncodedMentions,
  roleCount: number,
): Promise<QualifiedPair[]> {
  const clusterOf = new Map(
    clusters.flatMap((cluster, number) => cluster.map((mention) => [mention, number])),
  );
  const gap = (a: number, b: number): number => Math.abs(at(mentions, a).first - at(mentions, b).first);
  const spread = ({ subject, value, qualifier }: RoleQuestion): number =>
    gap(subject, value) + gap(value, qualifier) + gap(subject, qualifier);

  const questionsOn = (pair: QualifiedPair): Question[] => {
    const [subjects, values] = [pair.subject, pair.value].map((n) => clusters[clusterOf.get(n) ?? -1]);
    const nearest = (among: number[] = [], to: number): number[] =>
      among.toSorted((a, b) => gap(a, to) - gap(b, to)).slice(0, ANCHORS);
    const anchorsOf = (cluster: number[]): RoleQuestion[] =>
      cluster
        .flatMap((qualifier) =>
          nearest(values, qualifier).flatMap((value) =>
            nearest(subjects, value).map((subject) => ({
              subject,
              property: pair.property,
              value,
              qualifier,
            })),
          ),
        )
        .sort((a, b) => spread(a) - spread(b))
        .slice(0, ANCHORS);
    return clusters
      .filter((cluster) => cluster !== subjects && cluster !== values)
      .map((cluster) => ({ pair, anchors: anchorsOf(cluster) }))
      .sort((a, b) => spread(at(a.anchors, 0)) - spread(at(b.anchors, 0)))
      .slice(0, NEAREST_THINGS);
  };

  const pairs = scores.map((score): QualifiedPair => ({ ...score, roles: [] }));
  const facts = groupBy(pairs, (p) => [clusterOf.get(p.subject), p.property, clusterOf.get(p.value)].join());
  const questions = [...facts.values()]
    .filter((same) => logSumExp(same.map(({ logit }) => logit)) > LEAST_LOGIT.fact)
    .flatMap((same) => best(same, ({ logit }) => logit) ?? [])
    .flatMap(questionsOn);

  for (const some of chunks(questions, QUESTIONS_AT_ONCE)) {
    const logits = await encoded.roles(some.flatMap(({ anchors }) => anchors));
    let row = 0;
    for (const { pair, anchors } of some) {
      const rows = anchors.map(() => rowOf(logits, row++));
      for (let role = 0; role < roleCount; role++) {
        const logit = logSumExp(rows.map((own) => at(own, role)));
        if (logit > LEAST_LOGIT.role) pair.roles.push({ role, mention: at(anchors, 0).qualifier, logit });
      }
    }
  }
  return pairs;
}
