import type { PageFact } from '../../../schemas/fact.js';
import type { JoinChange } from '../../../schemas/join.js';
import type { EntityKind } from '../../../schemas/value.js';
import type { PageRef } from '../../../schemas/version.js';
import { isLocal } from '../../core/identity.js';
import { at } from '../../core/lists.js';
import { pageBoundId } from '../../core/local-ids.js';
import { pageKey } from '../../core/version.js';
import { same } from '../changes.js';
import { storableId } from '../storable.js';
import { sightingsOf, type Sighting } from './claims.js';
import { reachable, refile, type Unsettled } from './families.js';
import { profileOf, type Profile } from './profile.js';
import { entityKey, pageRecordKey, Records, type EntityRecord, type ReadRecords } from './records.js';
import { otherNames, thingsAmong } from './resolve.js';

/** What an entity's node is to say. */
export interface Standing {
  /** Its canonical entity, if that is another. One that no page names any longer leads to its heir, for its history's sake. */
  sameAs?: string;
  isNamed: boolean;
  joined: boolean;
  kind?: EntityKind;
  aliases: string[];
}

export interface StatedPage {
  page: PageRef;
  facts: readonly PageFact[];
  /** The graph had facts of it before, which may be of format 1. */
  wasStored?: boolean;
}

function recount(record: EntityRecord, before: string[] | undefined, after: Sighting | undefined): void {
  for (const claim of after?.claims ?? []) record.claims[claim] = (record.claims[claim] ?? 0) + 1;
  for (const claim of before ?? []) if (!--record.claims[claim]!) delete record.claims[claim];
  record.pages += Number(!!after) - Number(!!before);
  if (after) record.named = { ...after.named, label: after.named.label ?? record.named?.label };
  if (!record.pages) delete record.named;
}

/**
 * The joins between entities, in memory, as one page after another changes them. It reads only the records of a page's
 * own entities and of their namesakes, so its cost does not grow with the graph.
 */
export class JoinDraft {
  readonly records: Records;
  /** By id, for each entity that may have changed. */
  readonly standings = new Map<string, Standing>();

  constructor(read: ReadRecords) {
    this.records = new Records(read);
  }

  /** Each page replaces all that it stated before. */
  async take(pages: readonly StatedPage[]): Promise<void> {
    const { records } = this;
    const keys = pages.map(({ page }) => pageRecordKey(storableId(pageKey(page))));
    const sightings = pages.map(({ page, facts }) => sightingsOf(page.source, facts));
    // In three rounds for the whole batch, so that most locks are taken in one order.
    await records.load(keys);
    const sighted = sightings.flatMap((seen) => [...seen]);
    await records.load([
      ...keys.flatMap((key) => Object.keys(records.page(key))),
      ...sighted.map(([key]) => key),
    ]);
    await records.load(sighted.flatMap(([key, sighting]) => this.#familiesOfNew(key, sighting)));
    for (const [n, page] of pages.entries()) await this.#restate(page, at(keys, n), at(sightings, n));
  }

  async rule(changes: readonly JoinChange[]): Promise<void> {
    const unsettled: Unsettled = { entities: new Set(), families: new Set() };
    await this.records.load(changes.flatMap(({ one, other }) => [one, other]));
    for (const { one, other, join } of changes) {
      for (const [key, otherKey] of [
        [one, other],
        [other, one],
      ] as const) {
        const record = this.records.entity(key);
        const joins = { ...record.joins };
        if ((joins[otherKey] ?? null) === join) continue;
        if (join) joins[otherKey] = join;
        else delete joins[otherKey];
        record.joins = Object.keys(joins).length ? joins : undefined;
        unsettled.entities.add(key);
      }
    }
    await this.#settle(unsettled);
  }

  #familiesOfNew(key: string, sighting: Sighting): string[] {
    if (this.records.entity(key).named) return [];
    const record = { pages: 0, claims: {} };
    recount(record, undefined, sighting);
    const profile = profileOf(record);
    return profile?.family ? [profile.family, ...Object.values(profile.shorts).flat()] : [];
  }

  async #restate(
    { page, wasStored }: StatedPage,
    pageRecord: string,
    seen: Map<string, Sighting>,
  ): Promise<void> {
    const stated = this.records.page(pageRecord);
    const isOfFormat1 = wasStored && !Object.keys(stated).length;
    const unsettled: Unsettled = { entities: new Set(), families: new Set() };
    const [gone, come] = [new Map<string, Profile>(), [] as Profile[]];
    for (const key of new Set([...Object.keys(stated), ...seen.keys()])) {
      const [record, sighting] = [this.records.entity(key), seen.get(key)];
      if (same(stated[key], sighting?.claims) && record.named?.label === sighting?.named.label) continue;
      const before = profileOf(record);
      recount(record, stated[key], sighting);
      const after = profileOf(record);
      if (before && !after) gone.set(key, before);
      if (after && !stated[key] && isLocal(after.id)) come.push(after);
      if (sighting) stated[key] = sighting.claims;
      else delete stated[key];
      if (!same(before, after)) await refile(this.records, key, after, unsettled);
    }

    const survivors = await this.#settle(unsettled);
    const successors = new Map(come.map(({ id, label }) => [label, id]));
    for (const [key, { id, label, kind }] of gone) {
      const record = this.records.entity(key);
      this.#retire(id, successors.get(label) ?? survivors.get(record.canonical ?? key), kind);
      delete record.canonical;
    }
    for (const { id, label = '', aliases } of isOfFormat1 ? come : [])
      for (const former of [label, ...aliases].map((name) => pageBoundId(page, name)))
        if (!seen.has(entityKey(former))) this.#retire(former, id);
  }

  #retire(id: string, heir: string | undefined, kind?: EntityKind): void {
    this.standings.set(id, { sameAs: heir, isNamed: false, joined: !!heir, kind, aliases: [] });
  }

  /** Gives the id of an entity that is left of each former thing, by the key of the one that was canonical. */
  async #settle(unsettled: Unsettled): Promise<Map<string, string>> {
    const members = (await reachable(this.records, unsettled)).map((key) => {
      const record = this.records.entity(key);
      return { key, joins: record.joins, profile: profileOf(record) };
    });
    const survivors = new Map<string, string>();
    for (const thing of thingsAmong(members, this.records.family)) {
      const canonical = at(thing, 0);
      for (const { key, profile } of thing) {
        const [record, { id, kind }] = [this.records.entity(key), profile];
        const [former, isCanonical] = [record.canonical ?? key, key === canonical.key];
        if (!survivors.has(former)) survivors.set(former, id);
        record.canonical = isCanonical ? undefined : canonical.key;
        const sameAs = isCanonical ? undefined : canonical.profile.id;
        const aliases = isCanonical ? otherNames(thing) : profile.aliases;
        this.standings.set(id, { sameAs, isNamed: true, joined: thing.length > 1, kind, aliases });
      }
    }
    return survivors;
  }
}
