import { uniq } from 'es-toolkit/array/uniq';
import { without } from 'es-toolkit/array/without';
import { mapValues } from 'es-toolkit/object/mapValues';
import { pickBy } from 'es-toolkit/object/pickBy';
import type { EntityKind } from '../../../schemas/value.js';
import { digest } from '../../core/identity.js';
import { partsOfId } from '../../core/local-ids.js';
import { compareText } from '../../core/version.js';
import { en } from '../../lang/en/index.js';
import type { Topic } from './claims.js';
import { familyKey, type EntityRecord, type Shorts } from './records.js';

const MOST_ALIASES = 12;
/** A relation between two names is taken for a misreading unless this share of one's pages state it. */
const RELATED_SHARE = 0.25;

/** All of an entity that bears on its node or on its joins. Most pages only raise a count, and leave it as it is. */
export interface Profile {
  id: string;
  label?: string;
  kind?: EntityKind;
  aliases: string[];
  /** An item has none, nor has a name that holds only within its page. */
  family?: string;
  shorts: Shorts;
  /** Two values of a trait agree if one starts with the other. */
  traits: Record<string, string[]>;
  /** The keys of the entities that facts relate it to, which are therefore other things. */
  related: string[];
}

/** The commonest first. */
function claimed({ claims }: EntityRecord, topic: Topic, least = 1): string[] {
  return Object.entries(claims)
    .filter(([claim, pages]) => claim.startsWith(`${topic} `) && pages >= least)
    .sort(([a, m], [b, n]) => n - m || compareText(a, b))
    .map(([claim]) => claim.slice(topic.length + 1));
}

/** Only a firm is joined by a short name: a surname alone could be anybody's. */
function attestedStems(label: string, aliases: string[]): string[] {
  const used = aliases.filter((alias) => en.abbreviates(alias, label));
  return used.map((alias) => en.nameParts(alias, 'organization').stem);
}

/** The reader often takes a firm for the product of its name, or can't tell what it is. */
const mayBeFirm = (kind: EntityKind): boolean => kind === 'product' || kind === 'other';

/** Nothing if no page names the entity. */
export function profileOf(record: EntityRecord): Profile | undefined {
  if (!record.named) return undefined;
  const { id, label, source } = record.named;
  const kinds = claimed(record, 'kind') as EntityKind[];
  const kind = kinds.find((one) => one !== 'other') ?? kinds[0];
  const aliases = claimed(record, 'alias').slice(0, MOST_ALIASES).sort();
  const alone = { id, label, kind, aliases, shorts: {}, traits: {}, related: [] };
  if (!kind || !label || source === undefined) return alone;
  const [told, { stem, shorts, traits }] = [partsOfId(id, source, kind, label), en.nameParts(label, kind)];
  if (!told || !stem) return alone;

  const familyOf = (stem: string): string => familyKey(source, mayBeFirm(kind) ? 'organization' : kind, stem);
  const stems = { ...shorts, attested: kind === 'organization' ? attestedStems(label, aliases) : [] };
  const cut = mapValues(stems, (some = []) => without(uniq(some), stem).map(familyOf));
  const dates = (topic: Topic, ...more: string[]): string[] =>
    [...new Set([...claimed(record, topic), ...more])].map((date) => `${date}-`).sort();
  return {
    ...alone,
    family: familyOf(stem),
    shorts: pickBy(cut, (keys) => !!keys?.length),
    traits: {
      ...Object.fromEntries(Object.entries(traits).map(([trait, value]) => [trait, [value]])),
      title: told.title ? [digest(told.title)] : [],
      born: dates('born', ...(told.born ? [told.born] : [])),
      died: dates('died'),
      founded: dates('founded'),
    },
    related: claimed(record, 'related', RELATED_SHARE * record.pages).sort(),
  };
}
