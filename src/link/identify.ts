import { EntityKind } from '../../schemas/value.js';
import { HUMAN, typesOf } from '../core/classes.js';
import type { Candidate, Encoded, Mention, Thing } from '../core/document.js';
import type { Language } from '../core/language.js';
import { groupBy } from '../core/lists.js';
import { pageBoundId, sharedId } from '../core/local-ids.js';
import { best } from '../core/odds.js';
import { DATE_OF_BIRTH, PRECISION, timeLabel } from '../core/time.js';
import { isName, kindOf } from './clusters.js';

const MOST_ALIASES = 8;

/** A job or a common noun is `other`. */
export function entityKindOf({ item, mentions }: Thing): EntityKind {
  const known = item && (item.kind ?? (typesOf(item).includes(HUMAN) ? 'person' : undefined));
  return EntityKind.safeParse(known ?? kindOf(mentions)).data ?? 'other';
}

/** A link may have any words, so an item takes only the names that it is known by, and short ones. */
export function aliasesOf(thing: Thing, label: string, language: Language): string[] {
  const [{ item, mentions }, kind] = [thing, entityKindOf(thing)];
  const shorts = kind === 'person' || kind === 'organization' ? language.shortNames(label, kind) : [];
  const isKnown = (name: string): boolean =>
    !item || item.aliases.includes(name) || shorts.includes(language.nameKey(name));
  const isProper = ({ kind }: Mention): boolean => kind !== 'role' && kind !== 'concept';
  const names = new Set(mentions.filter((one) => isName(one) && isProper(one)).map(({ text }) => text));
  return [...names]
    .filter((name) => name !== label && isKnown(name))
    .slice(0, MOST_ALIASES)
    .sort();
}

function birthOf(candidates: readonly Candidate[], things: ReadonlyMap<Mention, Thing>): string | undefined {
  const dates = candidates.flatMap(({ value: mention, logit }) => {
    const { value, hedge } = things.get(mention) ?? {};
    return value?.type === 'time' && value.precision >= PRECISION.year && !hedge ? [{ value, logit }] : [];
  });
  const surest = best(dates, ({ logit }) => logit);
  return surest && timeLabel(surest.value);
}

/**
 * Gives each name with no item an id that holds throughout its source. A person with only one name could be anybody,
 * and stays within the page.
 */
export function identified(
  { page, candidates }: Encoded,
  things: ReadonlyMap<Mention, Thing>,
  language: Language,
): Map<Mention, Thing> {
  const births = groupBy(
    candidates.filter(({ property, logit }) => property === DATE_OF_BIRTH && logit > 0),
    ({ subject }) => things.get(subject),
  );
  function identify(thing: Thing): Thing {
    const { value } = thing;
    if (value.type !== 'entity' || !value.label || value.id !== pageBoundId(page, value.label)) return thing;
    const kind = entityKindOf(thing);
    if (!language.nameParts(value.label, kind).stem) return thing;
    const born = kind === 'person' ? birthOf(births.get(thing) ?? [], things) : undefined;
    return { ...thing, value: { ...value, id: sharedId(page.source, kind, value.label, born) } };
  }
  const renamed = new Map([...new Set(things.values())].map((thing) => [thing, identify(thing)]));
  return new Map([...things].map(([mention, thing]) => [mention, renamed.get(thing) ?? thing]));
}
