import type { Join } from '../../../schemas/join.js';
import { digest } from '../../core/identity.js';

/** What all pages together say of one id. Once none names it, only its `joins` stay, which hold no words. */
export interface EntityRecord {
  named?: { id: string; label?: string; source?: string };
  pages: number;
  /** How many pages make each claim. */
  claims: Record<string, number>;
  /** The keys of its family, and of its canonical entity if that is another. */
  family?: string;
  canonical?: string;
  /** What reviewers said of it and another entity, by that one's key. */
  joins?: Record<string, Join>;
}

/** How sure it is that a name is cut to a stem, the surest first. An attested one is what its own pages call it. */
export const SORTS = ['attested', 'likely', 'possible'] as const;
/** The keys of those stems' families. */
export type Shorts = Partial<Record<(typeof SORTS)[number], string[]>>;

/** Some families. `sum` is the XOR of their keys: that of the only one, though many take no more room. */
export interface Bearers {
  count: number;
  sum: string;
}

/** The entities of one source and stem that may be of one kind, and the families that this stem is short for. */
export interface FamilyRecord extends Partial<Record<keyof Shorts, Bearers>> {
  /** By key. */
  members: Record<string, Shorts>;
}

/** A page's claims, by the key of their entity. */
export type PageRecord = Record<string, string[]>;

/** Locks the records that have these keys, and reads them as JSON. */
export type ReadRecords = (keys: string[]) => Promise<{ id: string; state: string }[]>;

export interface RecordChanges {
  created: { id: string; state: string }[];
  updated: { id: string; state: string }[];
  dropped: string[];
}

export const entityKey = (id: string): string => digest(id);
export const familyKey = (...parts: string[]): string => digest(JSON.stringify(['family', ...parts]));
export const pageRecordKey = (page: string): string => digest(JSON.stringify(['page', page]));

const BLANK = {
  entity: JSON.stringify({ pages: 0, claims: {} } satisfies EntityRecord),
  family: JSON.stringify({ members: {} } satisfies FamilyRecord),
  page: '{}',
};

/** Records, in memory. Each must be loaded first, and is then changed in place. A blank one is not stored. */
export class Records {
  readonly #stored = new Map<string, string | undefined>();
  readonly #open = new Map<string, { record: unknown; blank: string }>();

  constructor(private readonly read: ReadRecords) {}

  async load(keys: Iterable<string>): Promise<void> {
    const wanted = [...new Set(keys)].filter((key) => !this.#stored.has(key));
    if (!wanted.length) return;
    for (const key of wanted) this.#stored.set(key, undefined);
    for (const { id, state } of await this.read(wanted)) this.#stored.set(id, state);
  }

  entity = (key: string): EntityRecord => this.#get(key, BLANK.entity) as EntityRecord;
  family = (key: string): FamilyRecord => this.#get(key, BLANK.family) as FamilyRecord;
  page = (key: string): PageRecord => this.#get(key, BLANK.page) as PageRecord;

  changes(): RecordChanges {
    const changes: RecordChanges = { created: [], updated: [], dropped: [] };
    for (const [id, { record, blank }] of this.#open) {
      const [state, stored] = [JSON.stringify(record), this.#stored.get(id)];
      if (state === (stored ?? blank)) continue;
      if (state === blank) changes.dropped.push(id);
      else changes[stored ? 'updated' : 'created'].push({ id, state });
    }
    return changes;
  }

  #get(key: string, blank: string): unknown {
    if (!this.#stored.has(key)) throw new Error(`The record ${key} was not loaded`);
    const open = this.#open.get(key) ?? {
      record: JSON.parse(this.#stored.get(key) ?? blank) as unknown,
      blank,
    };
    this.#open.set(key, open);
    return open.record;
  }
}
