import type { LabelledPage } from '../../../schemas/groups.js';
import type { ModelSpec, Signature } from '../../../schemas/model.js';
import type { Value } from '../../../schemas/value.js';
import { at, groupBy } from '../../lists.js';
import { PROFILES } from '../profiles.js';
import { MIN_WITNESSES } from './targets.js';

/** A property or role is learned once this many pages show it. */
const MIN_PAGES = 3;
const MAX_PROPERTIES = 256;
/** A property is single-valued if this share of its subjects have one value. */
const SINGLE_SHARE = 0.95;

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

function union<T extends { id: string }>(known: readonly T[], found: readonly T[]): T[] {
  return [...known, ...found.filter(({ id }) => !known.some((other) => other.id === id))];
}

/** The spec of the next model: all that `base` knows, and the properties and roles that these pages add. */
export function nextSpec(
  pages: readonly LabelledPage[],
  base: ModelSpec | undefined,
  first: ModelSpec['profile'] = 'stream',
): ModelSpec {
  const labels = pages.flatMap((page) =>
    page.labels.map(({ property, candidate, roles }) => {
      const typeOf = (referent: number): Value['type'] => at(page.referents, referent).value.type;
      const roleUses = roles.map(({ role, referent }) => ({ id: role, page, valueType: typeOf(referent) }));
      return { id: property, page, valueType: typeOf(at(page.candidates, candidate).referent), roleUses };
    }),
  );
  const taught = attested(labels);
  const found = taught.map(({ id, uses, pages }): Signature => ({
    id,
    valueType: at(uses, 0).valueType,
    singleValued: pages.filter(({ stated }) => stated[id] === 1).length >= SINGLE_SHARE * pages.length,
    roles: attested(uses.flatMap(({ roleUses }) => roleUses)).map((role) => ({
      id: role.id,
      valueType: at(role.uses, 0).valueType,
    })),
  }));
  const known = (base?.properties ?? []).map((old) => {
    const now = found.find(({ id }) => id === old.id) ?? old;
    const wellSeen = taught.some(({ id, pages }) => id === old.id && pages.length >= MIN_WITNESSES);
    return { ...(wellSeen ? now : old), roles: union(old.roles, now.roles) };
  });
  const properties = union(known, found).slice(0, MAX_PROPERTIES);
  const roles = [
    ...new Set([...(base?.roles ?? []), ...properties.flatMap(({ roles }) => roles.map(({ id }) => id))]),
  ];
  const calibration = { relation: 0, role: 0 };
  const { profile, sizes } = base ?? { profile: first, sizes: PROFILES[first].sizes };
  return { v: 1, profile, sizes, properties, roles, calibration };
}
