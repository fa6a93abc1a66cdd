import type { Bound, Constraint } from '../../../schemas/constraint.js';
import type { Value } from '../../../schemas/value.js';
import { valuesAgree } from '../../core/agreement.js';
import type { Hierarchy } from '../../core/hierarchy.js';
import { qualifierKey } from '../../core/identity.js';
import { isBefore, yearOf } from '../../core/time.js';
import { groupBy } from '../../core/lists.js';
import type { Atom, SubjectAtoms, Rules, Subject, Violation } from './atom.js';
import { hasWrongClass } from './class-checks.js';

/** Whether a value lies wholly below (−1) or above (1) a bound. A plain number bounds a time as a year. */
function liesBeyond(value: Value, bound: Bound | undefined, side: -1 | 1): boolean {
  if (bound?.type === 'time') return side < 0 ? isBefore(value, bound) : isBefore(bound, value);
  if (!bound) return false;
  if (value.type === 'time') return liesBeyond(value, yearOf(bound), side);
  const isComparable = value.type === 'quantity' && ['1', value.unit].includes(bound.unit);
  return isComparable && side * (Number(value.amount) - Number(bound.amount)) > 0;
}

/** A subject's atoms, indexed as the constraints ask for them. */
class Atoms<A extends Atom> {
  readonly #byProperty: Map<string, A[]>;
  readonly #byOwner: Map<Atom | undefined, A[]>;

  constructor(
    readonly all: readonly A[],
    readonly holds: (atom: A) => boolean,
  ) {
    this.#byProperty = groupBy(all, ({ property }) => property);
    this.#byOwner = groupBy(all, ({ owner }) => owner);
  }

  get properties(): string[] {
    return [...this.#byProperty.keys()];
  }

  of(property: string): A[] {
    return this.#byProperty.get(property) ?? [];
  }

  triplesOf(property: string): A[] {
    return this.of(property).filter(({ owner }) => !owner);
  }

  /** A triple's qualifiers, or with no owner all the triples. */
  under(owner: Atom | undefined): A[] {
    return this.#byOwner.get(owner) ?? [];
  }
}

/** Each value is set against only this many of the first, which are the surest, so that pairs grow no faster than values. */
const MAX_RIVALS = 20;

function rivalPairs<A>(rivals: readonly A[]): [A, A][] {
  return rivals.slice(0, MAX_RIVALS).flatMap((a, i) => rivals.slice(i + 1).map((b): [A, A] => [a, b]));
}

function rivalValues<A extends Atom>(atoms: Atoms<A>, property: string, separators: string[]): A[][] {
  const separation = (triple: A): string =>
    atoms
      .under(triple)
      .filter((qualifier) => atoms.holds(qualifier) && separators.includes(qualifier.property))
      .map(qualifierKey)
      .sort()
      .join();
  return [...groupBy(atoms.triplesOf(property), separation).values()]
    .flatMap(rivalPairs)
    .filter(([a, b]) => !valuesAgree(a.value, b.value));
}

/** An end may well come before a start where either has a partner of its own: that is a second term. */
function endsBeforeStarts<A extends Atom>(atoms: Atoms<A>, start: string, end: string): A[][] {
  const byTerm = [...groupBy([...atoms.of(start), ...atoms.of(end)], ({ owner }) => owner)].flatMap(
    ([owner, own]) => (owner ? [...groupBy(own, ({ window }) => window).values()] : [own]),
  );
  return byTerm.flatMap((dates) => {
    const starts = dates.filter(({ property }) => property === start).slice(0, MAX_RIVALS);
    const ends = dates.filter(({ property }) => property === end);
    const fit = (first: A, last: A): boolean => !isBefore(last.value, first.value);
    const open = starts.filter(
      (first) => !first.owner || !ends.some((last) => atoms.holds(last) && fit(first, last)),
    );
    return ends
      .filter((last) => !starts.some((first) => atoms.holds(first) && fit(first, last)))
      .flatMap((last) => open.flatMap((first) => (fit(first, last) ? [] : [[first, last]])));
  });
}

function sharedMentions<A extends Atom>(atoms: Atoms<A>, property: string): A[][] {
  const qualifiers = atoms.of(property).filter(({ owner }) => owner);
  return [...groupBy(qualifiers, ({ mention }) => mention).values()]
    .flatMap(rivalPairs)
    .filter(([{ owner: a }, { owner: b }]) => a && b && !valuesAgree(a.value, b.value));
}

function offenders<A extends Atom>(
  constraint: Constraint,
  atoms: Atoms<A>,
  subject: Subject,
  hierarchy: Hierarchy,
): A[][] {
  const { property } = constraint;
  const each = (among: A[], offends: (atom: A) => boolean): A[][] =>
    among.filter(offends).map((atom) => [atom]);
  switch (constraint.type) {
    case 'subject-type':
    case 'value-type':
      return each(constraint.type === 'value-type' ? atoms.of(property) : atoms.triplesOf(property), (atom) =>
        hasWrongClass(constraint, atom, subject, hierarchy),
      );
    case 'range':
      return each(
        atoms.of(property),
        ({ value }) => liesBeyond(value, constraint.min, -1) || liesBeyond(value, constraint.max, 1),
      );
    case 'allowed-qualifiers':
      return each(
        atoms.triplesOf(property).flatMap((triple) => atoms.under(triple)),
        (qualifier) => !constraint.qualifiers.includes(qualifier.property),
      );
    case 'single-value':
      return rivalValues(atoms, property, constraint.separators);
    case 'start-before-end':
      return endsBeforeStarts(atoms, property, constraint.end);
    case 'nothing-before':
      return atoms
        .triplesOf(property)
        .slice(0, MAX_RIVALS)
        .flatMap((first) =>
          atoms.all
            .filter((other) => other.property !== property && isBefore(other.value, first.value))
            .map((other) => [first, other]),
        );
    case 'one-owner':
      return sharedMentions(atoms, property);
  }
}

/**
 * Every set of these atoms that would break a constraint. It serves hypotheses and finished facts alike. A qualifier
 * that `holds` may excuse a set, as a date that separates two values does.
 */
export function violationsOf<A extends Atom>(
  { subject, atoms: all }: SubjectAtoms<A>,
  { constraints, hierarchy }: Rules,
  holds = ({ isLikely }: A): boolean => isLikely,
): Violation<A>[] {
  const atoms = new Atoms(all, holds);
  return atoms.properties
    .flatMap((property) => constraints.get(property) ?? [])
    .filter(({ exceptions }) => !exceptions?.includes(subject.id))
    .flatMap((constraint) =>
      offenders(constraint, atoms, subject, hierarchy).map((atoms) => ({ constraint, atoms })),
    );
}

/** For each atom, the violations that it is part of. */
export function byAtom<A extends Atom>(violations: readonly Violation<A>[]): Map<A, Violation<A>[]> {
  const parts = groupBy(
    violations.flatMap((violation) => violation.atoms.map((atom) => ({ atom, violation }))),
    ({ atom }) => atom,
  );
  return new Map([...parts].map(([atom, own]) => [atom, own.map(({ violation }) => violation)]));
}
