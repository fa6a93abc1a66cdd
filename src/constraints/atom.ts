import type { Constraint } from '../../schemas/constraint.js';
import type { Value } from '../../schemas/value.js';
import type { Hierarchy } from '../facts/hierarchy.js';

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
  /** The sentence groups that state it. Qualifiers that share none are never of one term. */
  groups: readonly number[];
  /** The mentions of its value that it rests on, each by a key. */
  mentions: readonly string[];
}

export interface Subject {
  id: string;
  types: readonly string[];
}

/** All that it takes to judge one subject's atoms. */
export interface Rules {
  subject: Subject;
  constraints: readonly Constraint[];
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

/** The constraints that some of the atoms could break, in their order. */
export function bindingOn(atoms: readonly Atom[], constraints: readonly Constraint[]): Constraint[] {
  const properties = new Set(atoms.map(({ property }) => property));
  return properties.size ? constraints.filter(({ property }) => properties.has(property)) : [];
}
