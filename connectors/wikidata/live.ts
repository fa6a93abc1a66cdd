import type { Entity, Statement } from '../../schemas/entity.js';
import type { Value } from '../../schemas/value.js';
import { superclassesOf, typesOf } from '../../src/core/classes.js';
import { chunk } from '../../src/core/lists.js';
import type { KnowledgeBase, NameIndex } from '../../src/core/ports/knowledge-base.js';
import type { Wiki } from '../../src/core/ports/wiki.js';
import { MAX_VALUES } from '../wikimedia/action-api.js';
import type { AnswerCache, Answers, AnswerKind } from './answer-cache.js';
import { MAX_ITEMS_PER_NAME } from './index-file.js';
import type { Wikibase } from './wikibase.js';

interface LiveSources {
  /** Tells this Wikibase from another. */
  name: string;
  wikibase: Wikibase;
  cache: AnswerCache;
  /** A dump, which answers for whatever is not known to have changed since. */
  seed: KnowledgeBase;
  /** Resolves redirects. With none, only an item's own title finds it. */
  wiki?: Pick<Wiki, 'find'>;
}

interface Lookup<K extends AnswerKind> {
  kind: K;
  seeded?: (keys: string[]) => Promise<Map<string, Answers[K] | undefined>>;
  fetch: (keys: string[]) => Promise<Map<string, Answers[K]>>;
  notBefore?: number;
  atOnce?: number;
}

/** Several requests' worth: what one leaves to ask is asked with the others', and an outage loses little. */
const KEYS_AT_ONCE = 10 * MAX_VALUES;

const entityIds = ({ value, qualifiers }: Statement): string[] =>
  [value, ...qualifiers.map((qualifier) => qualifier.value)].flatMap((v) =>
    v.type === 'entity' ? [v.id] : [],
  );

/** A live Wikibase, behind its cache and its seed. */
export class LiveKnowledgeBase implements KnowledgeBase {
  readonly offline: NameIndex;
  /** For each fetch that is under way, the keys that have expired since it began. */
  readonly #overtaken = new Set<Set<string>>();

  constructor(private readonly sources: LiveSources) {
    this.offline = sources.seed;
  }

  entities(ids: Iterable<string>): Promise<Map<string, Entity>> {
    return this.#entities(ids, { seeded: (keys) => this.sources.seed.entities(keys) });
  }

  async subjects(ids: Iterable<string>, asOf?: string): Promise<Map<string, Entity>> {
    // Another machine's clock may be ahead of ours.
    const notBefore = Math.min(Date.parse(asOf ?? ''), Date.now());
    const items = await (asOf ? this.#entities(ids, { notBefore }) : this.entities(ids));
    const present = await this.#presentIds(
      [...items.values()].flatMap(({ statements }) => statements.flatMap(entityIds)),
    );
    const renamed = <Holder extends { value: Value }>(holder: Holder): Holder => {
      const id = holder.value.type === 'entity' && present.get(holder.value.id);
      return id ? { ...holder, value: { ...holder.value, id } } : holder;
    };
    for (const [id, item] of items) {
      const statements = item.statements.map((s) => renamed({ ...s, qualifiers: s.qualifiers.map(renamed) }));
      items.set(id, { ...item, statements });
    }
    return items;
  }

  async itemsByTitle(titles: Iterable<string>): Promise<Map<string, string | undefined>> {
    const answers = await this.#titles(titles, async (wanted) => {
      // A redirect may have an item of its own, so that is tried first.
      const own = await this.#sitelinks(wanted);
      const pages = await this.sources.wiki?.find(wanted.filter((title) => !own.has(title)));
      const redirects = [...(pages ?? [])].filter(([title, page]) => page.title !== title && !page.isSection);
      const unlinked = redirects.flatMap(([, { item, title }]) => (item ? [] : [title]));
      const targets = await this.#titles(unlinked, async (more) => {
        const found = await this.#sitelinks(more);
        return new Map(more.map((title) => [title, found.get(title) ?? false]));
      });
      const answerFor = (title: string): Answers['title'] => {
        const page = pages?.get(title);
        if (!page) return null;
        return page.isSection ? false : (page.item ?? targets.get(page.title) ?? false);
      };
      return new Map(wanted.map((title) => [title, own.get(title) ?? answerFor(title)]));
    });
    return new Map([...answers].flatMap(([title, id]) => (id === null ? [] : [[title, id || undefined]])));
  }

  /** A search costs a request a name, so a seed answers alone if there is one. */
  async itemsByName(names: Iterable<string>): Promise<Map<string, string[]>> {
    const { seed, wikibase } = this.sources;
    if (seed.fingerprint()) return seed.itemsByName(names);
    const answers = await this.#lookUp(names, {
      kind: 'name',
      atOnce: 1,
      fetch: async ([name = '']) =>
        new Map([[name, (await wikibase.itemsByName(name)).slice(0, MAX_ITEMS_PER_NAME)]]),
    });
    return new Map([...answers].filter(([, ids]) => ids.length));
  }

  async *articles(types: string[]): AsyncGenerator<Entity[]> {
    const { seed, wikibase } = this.sources;
    if (seed.fingerprint()) {
      yield* seed.articles(types);
      return;
    }
    const classes = new Set(types);
    for (const type of classes) {
      for await (const ids of wikibase.itemsNaming(type)) {
        const items = [...(await this.entities(ids)).values()];
        for (const item of items) if (superclassesOf(item).includes(type)) classes.add(item.id);
        yield items.filter((item) => item.title && typesOf(item).includes(type));
      }
    }
  }

  expire({ id, titles = [] }: { id?: string; titles?: string[] }): void {
    const expire = (kind: AnswerKind, key: string): void => {
      this.sources.cache.expire(kind, key);
      for (const keys of this.#overtaken) keys.add(`${kind} ${key}`);
    };
    if (id) for (const kind of ['entity', 'id'] as const) expire(kind, id);
    for (const title of titles) expire('title', title);
  }

  fingerprint(): string {
    return `${this.sources.name} ${this.sources.seed.fingerprint()}`;
  }

  /** To follow a Wikibase from where its dump ends is to keep the same knowledge base. */
  identity(): string {
    return this.sources.seed.identity() ?? this.sources.name;
  }

  async close(): Promise<void> {
    this.sources.cache.close();
    await this.sources.seed.close();
  }

  async #entities(
    ids: Iterable<string>,
    how: Pick<Lookup<'entity'>, 'seeded' | 'notBefore'>,
  ): Promise<Map<string, Entity>> {
    const fetch = async (wanted: string[]): Promise<Map<string, Entity | null>> => {
      const found = await this.sources.wikibase.entities(wanted);
      return new Map(wanted.map((id) => [id, found.get(id) ?? null]));
    };
    const answers = await this.#lookUp(ids, { kind: 'entity', fetch, ...how });
    return new Map([...answers].flatMap(([id, entity]) => (entity ? [[id, entity]] : [])));
  }

  /** An entity at hand tells its id for nothing. A dump holds no merged item. */
  #presentIds(ids: string[]): Promise<Map<string, string | null>> {
    const { cache, seed, wikibase } = this.sources;
    return this.#lookUp(ids, {
      kind: 'id',
      seeded: async (keys) => {
        const { fresh, unknown } = cache.get('entity', keys);
        const entities = [...fresh, ...(await seed.entities(unknown))];
        return new Map(entities.map(([id, entity]) => [id, entity?.id ?? null]));
      },
      fetch: async (wanted) => {
        const found = await wikibase.presentIds(wanted);
        return new Map(wanted.map((id) => [id, found.get(id) ?? null]));
      },
    });
  }

  #titles(titles: Iterable<string>, fetch: Lookup<'title'>['fetch']): Promise<Map<string, Answers['title']>> {
    return this.#lookUp(titles, {
      kind: 'title',
      seeded: (keys) => this.sources.seed.itemsByTitle(keys),
      fetch,
    });
  }

  /** The answer holds whole items, which are wanted next. */
  async #sitelinks(titles: string[]): Promise<Map<string, string>> {
    const items = await this.#fetchAndKeep(
      'entity',
      () => this.sources.wikibase.itemsByTitle(titles.map((title) => title.normalize())),
      (_, item) => item.id,
    );
    return new Map(
      titles.flatMap((title) => {
        const item = items.get(title.normalize());
        return item ? [[title, item.id]] : [];
      }),
    );
  }

  async #lookUp<K extends AnswerKind>(
    keys: Iterable<string>,
    lookup: Lookup<K>,
  ): Promise<Map<string, Answers[K]>> {
    const { kind, seeded, fetch, notBefore, atOnce = KEYS_AT_ONCE } = lookup;
    const { cache } = this.sources;
    const { fresh: answers, stale, unknown } = cache.get(kind, keys, notBefore);
    for (const [key, answer] of (await seeded?.(unknown)) ?? [])
      if (answer !== undefined) answers.set(key, answer);
    for (const wanted of chunk([...stale, ...unknown.filter((key) => !answers.has(key))], atOnce)) {
      for (const [key, answer] of await this.#fetchAndKeep(kind, () => fetch(wanted)))
        answers.set(key, answer);
    }
    return answers;
  }

  /** An answer whose key expired on the way may be from before the change, so it is used but not kept. */
  async #fetchAndKeep<K extends AnswerKind, Answer extends Answers[K]>(
    kind: K,
    fetch: () => Promise<Map<string, Answer>>,
    keyOf: (asked: string, answer: Answer) => string = (asked) => asked,
  ): Promise<Map<string, Answer>> {
    const [started, expired] = [Date.now(), new Set<string>()];
    this.#overtaken.add(expired);
    try {
      const answers = await fetch();
      const keyed = [...answers].map(([asked, answer]) => [keyOf(asked, answer), answer] as const);
      this.sources.cache.put(kind, new Map(keyed.filter(([key]) => !expired.has(`${kind} ${key}`))), started);
      return answers;
    } finally {
      this.#overtaken.delete(expired);
    }
  }
}
