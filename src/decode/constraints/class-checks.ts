import type { ConstraintOf } from '../../../schemas/constraint.js';
import { descends, type Hierarchy } from '../../core/hierarchy.js';
import { isLocal } from '../../core/identity.js';
import type { Atom, Constraints, SubjectAtoms, Subject } from './atom.js';

type ClassConstraint = ConstraintOf<'subject-type' | 'value-type'>;

/** The classes that a constraint's check of an atom starts from. */
function startingClasses(
  { type, relation }: ClassConstraint,
  atom: Atom,
  subject: Subject,
): readonly string[] {
  const { id, types } =
    type === 'subject-type'
      ? subject
      : { id: atom.value.type === 'entity' && atom.value.id, types: atom.types };
  const own = id && !isLocal(id) ? [id] : [];
  return relation === 'subclass' ? own : relation === 'either' ? [...own, ...types] : types;
}

/** The classes whose ancestors it takes to check these atoms. */
export function classesToClimb({ subject, atoms }: SubjectAtoms, constraints: Constraints): string[] {
  return atoms.flatMap((atom) =>
    (constraints.get(atom.property) ?? []).flatMap((constraint) =>
      'relation' in constraint && constraint.relation !== 'direct'
        ? startingClasses(constraint, atom, subject)
        : [],
    ),
  );
}

/** An unknown type is no violation: an item may have no class, and a dump may lack those above it. */
export function hasWrongClass(
  constraint: ClassConstraint,
  atom: Atom,
  subject: Subject,
  hierarchy: Hierarchy,
): boolean {
  const classes = startingClasses(constraint, atom, subject);
  const { types } = constraint.type === 'subject-type' ? subject : atom;
  if (!types.length && !classes.some((id) => hierarchy.get(id)?.length)) return false;
  return constraint.relation === 'direct'
    ? !classes.some((id) => constraint.classes.includes(id))
    : descends(hierarchy, classes, constraint.classes) === false;
}
