import type { Constraint } from '../../../schemas/constraint.js';
import type { Entity } from '../../../schemas/entity.js';
import type { Decoder } from '../../../schemas/decoder.js';
import type { Signature } from '../../../schemas/model.js';
import { loadHierarchy } from '../../core/hierarchy.js';
import { groupBy } from '../../core/lists.js';
import type { KnowledgeBase } from '../../core/ports/knowledge-base.js';
import { constraintName, type Constraints, type SubjectAtoms, type Rules } from './atom.js';
import { classesToClimb } from './class-checks.js';
import { declaredConstraints, declaresConstraints } from './declared.js';
import { STRENGTH } from './strengths.js';

const [DATE_OF_BIRTH, ACADEMIC_DEGREE] = ['P569', 'P512'];
/** Start and end time, work period, and inception and dissolution. */
const PERIODS = { P580: 'P582', P2031: 'P2032', P571: 'P576' };

const OF_TIME = { source: 'time', strength: STRENGTH.mandatory } as const;
const BUILT_IN: Constraint[] = [
  ...Object.entries(PERIODS).map(([property, end]): Constraint => ({
    ...OF_TIME,
    type: 'start-before-end',
    property,
    end,
  })),
  { ...OF_TIME, type: 'nothing-before', property: DATE_OF_BIRTH },
  { type: 'one-owner', property: ACADEMIC_DEGREE, source: 'text', strength: STRENGTH.usual },
];

type Seen = Pick<Signature, 'id' | 'singleValued' | 'subjectClasses' | 'valueClasses'>;

function seenConstraints({ id, singleValued, subjectClasses, valueClasses }: Seen): Constraint[] {
  const common = { property: id, source: 'seen', strength: STRENGTH.seen } as const;
  const ofClasses = (type: 'subject-type' | 'value-type', classes?: string[]): Constraint[] =>
    classes ? [{ ...common, type, classes, relation: 'direct' }] : [];
  return [
    ...(singleValued ? [{ ...common, type: 'single-value' as const, separators: [] }] : []),
    ...ofClasses('subject-type', subjectClasses),
    ...ofClasses('value-type', valueClasses),
  ];
}

/**
 * The constraints that bind a model's facts. `properties` are the knowledge base's entities for its properties and
 * roles. A user's constraint takes the place of any other of its type and property.
 */
export function constraintsOf(
  spec: { properties: readonly Seen[]; decoder: Pick<Decoder, 'constraints'> },
  properties: ReadonlyMap<string, Entity> = new Map(),
): Constraints {
  const declaring = new Map([...properties].filter(([, entity]) => declaresConstraints(entity)));
  const own = spec.decoder.constraints;
  const replaced = new Set(own.map(constraintName));
  const others = [
    ...[...declaring.values()].flatMap(declaredConstraints),
    ...BUILT_IN,
    ...spec.properties.filter(({ id }) => !declaring.has(id)).flatMap(seenConstraints),
  ];
  const all = [...own, ...others.filter((other) => !replaced.has(constraintName(other)))];
  return groupBy(
    all.filter(({ strength }) => strength > 0),
    ({ property }) => property,
  );
}

/** Looks up the classes that it takes to judge these atoms. */
export async function rulesFor(
  portraits: readonly SubjectAtoms[],
  constraints: Constraints,
  kb: KnowledgeBase,
): Promise<Rules> {
  const classes = new Set(portraits.flatMap((portrait) => classesToClimb(portrait, constraints)));
  return { constraints, hierarchy: await loadHierarchy(kb, [...classes]) };
}
