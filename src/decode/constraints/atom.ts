import type { Constraint } from '../../../schemas/constraint.js';
import type { Value } from '../../../schemas/value.js';
import type { Hierarchy } from '../../core/hierarchy.js';

/** The least that can be true or false of a subject: a triple, or one qualifier of one. */
export interface Atom {
  property: string;
  value: Value;
  /** The value's classes (P31). */
  types: readonly string[];
  /** A qualifier's triple. */
  owner?: Atom;
  /** Whether it is taken to be true where a constraint asks what else holds. */
  isLikely: boolean;
  /** Where it was read. Qualifiers of different windows need not be of one term. */
  window: number;
  /** A key for the mention of its value that it rests on. */
  mention: string;
}

export interface Subject {
  id: string;
  types: readonly string[];
}

/** Constraints, by the property that they bind. */
export type Constraints = ReadonlyMap<string, readonly Constraint[]>;

/** Some atoms of one subject, the surest first. */
export interface SubjectAtoms<A extends Atom = Atom> {
  subject: Subject;
  atoms: A[];
}

/** All that it takes to judge atoms. */
export interface Rules {
  constraints: Constraints;
  hierarchy: Hierarchy;
}

/** Atoms that break a constraint if all of them hold. */
export interface Violation<A extends Atom> {
  constraint: Constraint;
  atoms: A[];
}

export function constraintName({ type, property }: Pick<Constraint, 'type' | 'property'>): string {
  return `${type}:${property}`;
}
