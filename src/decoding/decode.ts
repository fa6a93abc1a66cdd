import type { PageCandidates } from '../../schemas/groups.js';
import type { Decoder } from '../../schemas/model.js';
import type { Qualifier, Value } from '../../schemas/value.js';
import { constraintName, type Atom, type Rules, type Violation } from '../constraints/atom.js';
import { violationsOf } from '../constraints/violations.js';
import { at, sortedUnion } from '../lists.js';
import { logit } from '../model/estimator/logistic.js';
import { assemble, type Assembly } from './assemble.js';
import { confidenceOf } from './confidence.js';
import { EXTRACTOR_WEIGHTS } from './features.js';
import type { Hypothesis } from './hypotheses.js';
import { decideGreedily, decideJointly, FeatureIndex, margins, pageGraph } from './page-graph.js';

/** A fact about the page's subject, before it is named. */
export interface Finding extends Pick<Assembly, 'evidence'> {
  property: string;
  value: Value;
  qualifiers: Qualifier[];
  /** The names of the constraints that it still breaks, sorted. */
  violations: string[];
}

export interface Verdict {
  accepted: boolean;
  confidence: number;
}

export interface Decoded {
  findings: Finding[];
  /** What each finding was built from. */
  assemblies: Assembly[];
  /** A qualifier's is given that its triple holds. */
  verdicts: Map<Hypothesis, Verdict>;
  /** What the decoder weighed: all that the hypotheses could break. */
  violations: Violation<Hypothesis>[];
}

function decide(
  hypotheses: readonly Hypothesis[],
  violations: readonly Violation<Hypothesis>[],
  { method, learned }: Decoder,
): Verdict[] {
  const alone = (score: number): number => (learned ? confidenceOf(logit(score), learned.scores) : score);
  if (method === 'independent')
    return hypotheses.map(({ isLikely, score }) => ({ accepted: isLikely, confidence: alone(score) }));
  const index = new FeatureIndex();
  const graph = pageGraph(hypotheses, violations, index);
  if (method === 'greedy' || !learned) {
    decideGreedily(graph, index.scoring(EXTRACTOR_WEIGHTS));
    return hypotheses.map(({ score }, i) => ({ accepted: graph.values[i] === 1, confidence: alone(score) }));
  }
  const scoring = index.scoring(learned.weights);
  decideJointly(graph, scoring);
  return margins(graph, scoring).map((margin, i) => ({
    accepted: graph.values[i] === 1,
    confidence: confidenceOf(margin, learned.margins),
  }));
}

/** Checks the facts as they are written, since it is only there that qualifiers are sorted into terms. */
function withViolations(assemblies: readonly Assembly[], rules: Rules): Finding[] {
  const findings: Finding[] = [];
  const atoms = assemblies.flatMap(({ triple, qualifiers, evidence }) => {
    const bare = ({ property, value }: Qualifier): Qualifier => ({ property, value });
    const finding: Finding = { ...bare(triple), qualifiers: qualifiers.map(bare), evidence, violations: [] };
    findings.push(finding);
    const atomOf = (one: Hypothesis, owner?: Atom): Atom & { finding: Finding } => ({
      ...one,
      ...{ owner, isLikely: true, groups: [0], finding },
    });
    const owner = atomOf(triple);
    return [owner, ...qualifiers.map((qualifier) => atomOf(qualifier, owner))];
  });
  for (const violation of violationsOf(atoms, rules))
    for (const { finding } of violation.atoms) finding.violations.push(constraintName(violation.constraint));
  return findings.map((finding) => ({ ...finding, violations: sortedUnion([finding.violations]) }));
}

/** Decides a page's hypotheses, and builds its facts from them. It is deterministic. */
export function decode(
  page: PageCandidates,
  hypotheses: readonly Hypothesis[],
  rules: Rules,
  decoder: Decoder,
): Decoded {
  if (!hypotheses.length) return { findings: [], assemblies: [], verdicts: new Map(), violations: [] };
  const verdictsUnder = (violations: Violation<Hypothesis>[]): Map<Hypothesis, Verdict> =>
    new Map(decide(hypotheses, violations, decoder).map((verdict, i) => [at(hypotheses, i), verdict]));
  let violations = violationsOf(hypotheses, rules);
  let verdicts = verdictsUnder(violations);
  // A likely qualifier excuses some violations. Where others were accepted after all, the page is decided again by those.
  const first = verdicts;
  const holds = (one: Hypothesis): boolean => (one.owner ? first.get(one)?.accepted === true : one.isLikely);
  if (hypotheses.some((one) => holds(one) !== one.isLikely)) {
    violations = violationsOf(hypotheses, rules, holds);
    verdicts = verdictsUnder(violations);
  }
  const accepted = [...verdicts].filter(([, { accepted }]) => accepted);
  const assemblies = assemble(page, new Map(accepted.map(([one, { confidence }]) => [one, confidence])));
  return { findings: withViolations(assemblies, rules), assemblies, verdicts, violations };
}
