import type { EncoderSpec, Kind, QualifierSpec } from '../../schemas/encoder.js';
import type { Label, LabelledPage, LabelledThing } from '../../schemas/groups.js';
import { Scope, type ModelSpec, type Signature } from '../../schemas/model.js';
import { labelScope } from '../core/scope.js';
import { valueKey } from '../core/identity.js';
import { at, groupBy } from '../core/lists.js';
import { isReviewed, reviewedTriples } from '../core/reviewed.js';
import { MIN_WITNESSES } from './targets.js';

/** A new property or role is learned once this many pages show it. */
const MIN_PAGES = 3;
const MAX_PROPERTIES = 512;
/** A property is single-valued if this share of its subjects have one value. */
const SINGLE_SHARE = 0.95;
/** A rarer kind among a property's subjects or values is more likely a wrong label. */
const KIND_SHARE = 0.1;
/** Classes constrain a property only if they are this few, and no more than this share were seen just once. */
const CLOSED_CLASSES = { most: 30, singletons: 0.02 };

interface Use {
  page: LabelledPage;
  label: Label;
}

/** The classes of some things, if the next is all but sure to have one of them too (Good and Turing's estimate). */
function closedClasses(things: readonly LabelledThing[]): string[] | undefined {
  const typed = [...new Map(things.map(({ value, types }) => [valueKey(value), types])).values()].filter(
    ({ length }) => length,
  );
  const members = groupBy(typed.flat(), (id) => id);
  const singletons = typed.filter((types) => types.every((id) => members.get(id)?.length === 1));
  const isClosed =
    typed.length >= MIN_WITNESSES &&
    members.size <= CLOSED_CLASSES.most &&
    singletons.length <= CLOSED_CLASSES.singletons * typed.length;
  return isClosed ? [...members.keys()].sort() : undefined;
}

const pagesOf = (uses: readonly Pick<Use, 'page'>[]): number => new Set(uses.map(({ page }) => page)).size;
const union = <T>(a: readonly T[] = [], b: readonly T[]): T[] => [...new Set([...a, ...b])];

function kindsOf(things: readonly LabelledThing[]): Kind[] {
  return [...groupBy(things, ({ kind }) => kind)].flatMap(([kind, same]) =>
    same.length >= KIND_SHARE * things.length ? [kind] : [],
  );
}

const fillersOf = (uses: readonly Use[]): { page: LabelledPage; role: string; thing: LabelledThing }[] =>
  uses.flatMap(({ page, label }) =>
    label.qualifiers.map(({ role, thing }) => ({ page, role, thing: at(page.things, thing) })),
  );

/** What these labels make of a property. The encoder reads a tuned one well already, so that one takes more pages. */
function signatureOf(
  id: string,
  uses: Use[],
  known: Signature | undefined,
  encoder: Pick<EncoderSpec, 'properties' | 'qualifiers'>,
): Signature | undefined {
  const least = known?.tuned ? MIN_WITNESSES : MIN_PAGES;
  // An article names in passing many things that the knowledge base relates, and says so of few. What such labels
  // taught would be applied to all plain text, which the encoder reads better.
  const telling = uses.filter(
    ({ page, label }) => !known?.tuned || (page.subject ?? label.subject) === label.subject,
  );
  const scopes = Scope.options.filter(
    (scope) =>
      pagesOf(telling.filter(({ page, label }) => labelScope(page, label.subject) === scope)) >= least,
  );
  if (!scopes.length) return undefined;
  const roles = [...groupBy(fillersOf(uses), ({ role }) => role)].flatMap(([role, same]) =>
    pagesOf(same) >= least ? [role] : [],
  );
  const taught = { taught: union(known?.taught, scopes), roles: union(known?.roles, roles) };
  if (known?.tuned || (known && pagesOf(uses) < MIN_WITNESSES)) return { ...known, ...taught };
  const subjects = uses.map(({ page, label }) => at(page.things, label.subject));
  const values = uses.map(({ page, label }) => at(page.things, label.value));
  const counts = [...new Set(subjects)].map(({ stated }) => stated?.[id]);
  return {
    id,
    label: encoder.properties.find((one) => one.id === id)?.label ?? id,
    subject: union(known?.subject, kindsOf(subjects)),
    value: union(known?.value, kindsOf(values)),
    singleValued: counts.filter((count) => count === 1).length >= SINGLE_SHARE * counts.length,
    subjectClasses: closedClasses(subjects),
    valueClasses: closedClasses(values),
    ...taught,
  };
}

/** One verdict is enough to have a known property taught, in its scope and with its qualifiers' roles. */
function withVerdictsOn(signature: Signature, pages: readonly LabelledPage[]): Signature | undefined {
  const isOwn = ({ property }: Pick<Label, 'property'>): boolean => property === signature.id;
  const scopes = pages.flatMap((page) =>
    reviewedTriples(page)
      .filter(isOwn)
      .map(({ subject }) => labelScope(page, subject)),
  );
  if (!scopes.length) return undefined;
  const roles = pages
    .flatMap(({ labels }) => labels.filter(isOwn))
    .flatMap(({ reviewed, qualifiers, rejectedQualifiers = [] }) => [
      ...(reviewed ? qualifiers : []),
      ...rejectedQualifiers,
    ])
    .map(({ role }) => role);
  return { ...signature, taught: union(signature.taught, scopes), roles: union(signature.roles, roles) };
}

export interface NextSpec {
  spec: ModelSpec;
  /** The rows of the properties that the pages teach. */
  taught: number[];
  /**
   * Those of them that enough pages show. The others have a few verdicts, which can correct the extractor, but can't
   * replace what the model knows of them: their rows of the pair scorer, their calibration and their rehearsal.
   */
  witnessed: number[];
}

/** The spec of the next model: all that `spec` knows, and what these pages add. */
export function nextSpec(
  pages: readonly LabelledPage[],
  spec: ModelSpec,
  encoder: Pick<EncoderSpec, 'properties' | 'qualifiers'>,
): NextSpec {
  const uses = pages.flatMap((page) => page.labels.map((label) => ({ page, label })));
  const known = new Map(spec.properties.map((one) => [one.id, one]));
  const found = [...groupBy(uses, ({ label }) => label.property)]
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([id, own]) => signatureOf(id, own, known.get(id), encoder) ?? []);
  const labelled = [...new Map([...known, ...found.map((one) => [one.id, one] as const)]).values()].slice(
    0,
    MAX_PROPERTIES,
  );
  const reviewedPages = pages.filter(isReviewed);
  const reviewed = labelled.map((one) => withVerdictsOn(one, reviewedPages));
  const properties = labelled.map((one, row) => reviewed[row] ?? one);

  const fillers = groupBy(fillersOf(uses), ({ role }) => role);
  const roleOf = (id: string): QualifierSpec =>
    [...spec.roles, ...encoder.qualifiers].find((one) => one.id === id) ?? {
      id,
      label: id,
      value: kindsOf((fillers.get(id) ?? []).map(({ thing }) => thing)),
      isString: false,
    };
  const roles = union(
    spec.roles.map(({ id }) => id),
    properties.flatMap(({ roles }) => roles),
  ).map(roleOf);
  return {
    spec: { ...spec, properties, roles },
    taught: labelled.flatMap((one, row) => (found.includes(one) || reviewed[row] ? [row] : [])),
    witnessed: labelled.flatMap((one, row) => (found.includes(one) ? [row] : [])),
  };
}
