import type { Label, LabelledPage } from '../../../schemas/groups.js';
import type { ModelSpec, Signature } from '../../../schemas/model.js';
import type { Value } from '../../../schemas/value.js';
import { at, groupBy } from '../../lists.js';
import { blankSpec } from '../profiles.js';
import { MIN_WITNESSES } from './targets.js';

/** A property or role is learned once this many pages show it. */
const MIN_PAGES = 3;
/** Half of fewer pages would teach too little to stand for the whole. */
const AFRESH_PAGES = 200;
const MAX_PROPERTIES = 256;
/** A property is single-valued if this share of its subjects have one value. */
const SINGLE_SHARE = 0.95;

/** Classes constrain a property only if they are this few, and no more than this share were seen just once. */
const CLOSED_CLASSES = { most: 30, singletons: 0.02 };

/** The classes of some items, if the next item is all but sure to have one of them too (Good and Turing's estimate). */
function closedClasses(items: ReadonlyMap<string, readonly string[]>): string[] | undefined {
  const typed = [...items.values()].filter(({ length }) => length);
  const members = groupBy(typed.flat(), (id) => id);
  const singletons = typed.filter((types) => types.every((id) => members.get(id)?.length === 1));
  const isClosed =
    typed.length >= MIN_WITNESSES &&
    members.size <= CLOSED_CLASSES.most &&
    singletons.length <= CLOSED_CLASSES.singletons * typed.length;
  return isClosed ? [...members.keys()].sort() : undefined;
}

interface Use {
  id: string;
  page: LabelledPage;
  valueType: Value['type'];
}

/** The ids that enough pages use, the commonest first. */
function attested<T extends Use>(uses: T[]): { id: string; uses: T[]; pages: LabelledPage[] }[] {
  return [...groupBy(uses, ({ id }) => id)]
    .map(([id, uses]) => ({ id, uses, pages: [...new Set(uses.map(({ page }) => page))] }))
    .filter(({ pages }) => pages.length >= MIN_PAGES)
    .sort((a, b) => b.pages.length - a.pages.length);
}

function commonestType(uses: readonly Use[]): Value['type'] {
  return at(
    [...groupBy(uses, ({ valueType }) => valueType)].sort(([, a], [, b]) => b.length - a.length),
    0,
  )[0];
}

function union<T extends { id: string }>(known: readonly T[], found: readonly T[]): T[] {
  return [...known, ...found.filter(({ id }) => !known.some((other) => other.id === id))];
}

/**
 * The spec of the next model: all that `serving` knows, and the properties and roles that these pages add. What a
 * general model knows stays with it, as the next one's base.
 */
export function nextSpec(
  pages: readonly LabelledPage[],
  serving: ModelSpec | undefined,
  blank: ModelSpec = blankSpec('stream'),
  general?: ModelSpec,
): ModelSpec {
  const base = serving?.general
    ? { ...serving, properties: [], roles: [], general: false, knowsTopics: undefined }
    : serving;
  const labels = pages.flatMap((page) =>
    page.labels.map(({ property, candidate, fillers }) => {
      const typeOf = (referent: number): Value['type'] => at(page.referents, referent).value.type;
      const roleUses = fillers.map(({ role, referent }) => ({ id: role, page, valueType: typeOf(referent) }));
      const value = at(page.referents, at(page.candidates, candidate).referent);
      return { id: property, page, value, valueType: value.value.type, roleUses };
    }),
  );
  const found = attested(labels).map(({ id, uses, pages }): Signature => ({
    id,
    valueType: commonestType(uses),
    pages: pages.length,
    singleValued: pages.filter(({ stated }) => stated[id] === 1).length >= SINGLE_SHARE * pages.length,
    subjectClasses: closedClasses(new Map(pages.map(({ subject, subjectTypes }) => [subject, subjectTypes]))),
    valueClasses: closedClasses(new Map(uses.map(({ value }) => [value.name, value.types]))),
    // A property that is taken over keeps its qualifiers, whether or not the stream teaches them.
    roles: union(
      attested(uses.flatMap(({ roleUses }) => roleUses)).map((role) => ({
        id: role.id,
        valueType: commonestType(role.uses),
      })),
      general?.properties.find((one) => one.id === id)?.roles ?? [],
    ),
  }));
  const known = (base?.properties ?? []).map((old) => {
    const now = found.find(({ id }) => id === old.id) ?? old;
    return {
      ...(now.pages >= MIN_WITNESSES ? now : old),
      pages: Math.max(old.pages, now.pages),
      roles: union(old.roles, now.roles),
    };
  });
  const properties = union(known, found).slice(0, MAX_PROPERTIES);
  const roles = [
    ...new Set([...(base?.roles ?? []), ...properties.flatMap(({ roles }) => roles.map(({ id }) => id))]),
  ];
  return {
    ...(base ?? blank),
    ...(pages.filter(({ aside }) => aside).length >= MIN_WITNESSES && { knowsTopics: true }),
    properties,
    roles,
    calibration: { relation: 0, role: 0 },
  };
}

/**
 * Whether the pages can teach a new screen all that the serving one knows. One that goes on learning from the same
 * pages, round after round, comes to know them by heart, and reads others worse.
 */
export function canTeachAfresh(pages: readonly LabelledPage[], serving: ModelSpec | undefined): boolean {
  const keysOf = ({ property, fillers }: Label): string[] => [
    property,
    ...fillers.map(({ role }) => `${property} ${role}`),
  ];
  const taught = groupBy(
    pages.flatMap(({ labels }) => [...new Set(labels.flatMap(keysOf))]),
    (key) => key,
  );
  const isCovered = ({ id, pages, roles }: Signature): boolean =>
    2 * (taught.get(id)?.length ?? 0) >= pages && roles.every((role) => taught.has(`${id} ${role.id}`));
  return pages.length >= AFRESH_PAGES && (serving?.properties ?? []).every(isCovered);
}
