import { WBK, type EntityId } from 'wikibase-sdk';
import { z } from 'zod';
import type { Entity } from '../../schemas/entity.js';
import { chunk } from '../../src/core/lists.js';
import { RequestFault, UsageError } from '../../src/core/ports/errors.js';
import { isPossibleTitle, itemIdOf, MAX_VALUES, type ActionApi } from '../wikimedia/action-api.js';
import { ApiError, PRIORITY } from '../wikimedia/gateway.js';
import { BatchSize } from './batch-size.js';
import { entityFromJson } from './entity-json.js';

const LARGEST_ID = 2 ** 31 - 1;
const SEARCH_RESULTS = 50;

type Queries = ReturnType<typeof WBK>;
type Parts = Pick<Parameters<Queries['getEntities']>[0], 'props' | 'languages'>;
const WHOLE: Parts = { props: ['labels', 'aliases', 'claims', 'sitelinks'], languages: ['en', 'mul'] };

const Json = z.looseObject({ id: z.string().optional(), title: z.string().optional() });
type Json = z.infer<typeof Json>;
/** An answer with nothing in it may have `[]` for its map, or no map. */
const Entities = z.union([
  z.object({ entities: z.record(z.string(), Json) }),
  z.object({ success: z.unknown().refine(Boolean) }).transform(() => ({ entities: {} })),
]);
type Get = (url: URL) => Promise<z.infer<typeof Entities>>;
const Search = z.object({
  search: z.array(z.object({ id: z.string(), match: z.object({ type: z.string(), text: z.string() }) })),
});
const Backlinks = z.object({ backlinks: z.array(z.object({ title: z.string() })) });

/** One id that is not of this form fails its whole batch. */
function isWellFormed(id: string): boolean {
  return /^[QP][1-9]\d*$/.test(id) && Number(id.slice(1)) <= LARGEST_ID;
}

/** A live Wikibase's API, with no cache. Its answers leave out what is missing. */
export class Wikibase {
  /** Only its queries are used: it would move an API that is not under `/w`, and its client never retries. */
  readonly #queries: Queries;
  readonly #batchSize: BatchSize;

  constructor(
    private readonly api: ActionApi,
    /** The wiki whose titles are meant, as sitelinks name it. */
    private readonly site: string,
  ) {
    this.#queries = WBK({ instance: api.url.origin });
    this.#batchSize = new BatchSize(api.gateway.quickTurnMs);
  }

  /** By the id asked for, which for a merged item is not its own. */
  async entities(ids: string[]): Promise<Map<string, Entity>> {
    const found = new Map<string, Entity>();
    for (const [id, json] of await this.#byId(ids, WHOLE)) {
      const entity = entityFromJson(json, this.site);
      if (entity) found.set(id, entity);
    }
    return found;
  }

  /** The id that each item goes by now. */
  async presentIds(ids: string[]): Promise<Map<string, string>> {
    const answers = [...(await this.#byId(ids, { props: ['info'] }))];
    return new Map(answers.map(([id, json]) => [id, json.id ?? id]));
  }

  /** The items whose sitelinks have these very titles. */
  async itemsByTitle(titles: string[]): Promise<Map<string, Entity>> {
    const found = new Map<string, Entity>();
    await this.#inBatches(titles.filter(isPossibleTitle), WHOLE, async (batch, get) => {
      const query = this.#queries.getEntitiesFromSitelinks({ titles: batch, ...WHOLE });
      const url = this.#url(query);
      // The library would take a site that it has not heard of for a language.
      url.searchParams.set('sites', this.site);
      // The library normalises a lone title, so an answer would depend on what else was asked.
      url.searchParams.delete('normalize');
      const answers = Object.values((await get(url)).entities);
      const items = answers.flatMap((json) => entityFromJson(json, this.site) ?? []);
      for (const item of items) found.set(item.title ?? '', item);
      // With as many answers as questions, nothing was cut off, however the server spelled the titles.
      if (answers.length >= batch.length) return [];
      const missing = new Set(answers.flatMap((json) => ('missing' in json ? [json.title] : [])));
      return batch.filter((title) => !found.has(title) && !missing.has(title));
    });
    return found;
  }

  /** Search matches beginnings, in any letter case. Of those, the items called exactly so, labels first. */
  async itemsByName(name: string): Promise<string[]> {
    const url = this.#url(this.#queries.searchEntities({ search: name, limit: SEARCH_RESULTS }));
    const { search } = await this.api.gateway.request(url, Search, PRIORITY.lookup);
    const exact = search.filter(({ id, match }) => match.text === name && match.text !== id);
    const called = (type: string): string[] =>
      exact.filter(({ match }) => match.type === type).map(({ id }) => id);
    return [...called('label'), ...called('alias')];
  }

  /** The ids of the items that name this one in any statement. */
  async *itemsNaming(id: string): AsyncGenerator<string[]> {
    const title = (await this.#byId([id], { props: ['info'] })).get(id)?.title;
    if (title === undefined) return;
    const parameters = { list: 'backlinks', bltitle: title, bllimit: 'max' };
    for await (const { backlinks } of this.api.query(parameters, Backlinks, PRIORITY.listing))
      yield backlinks.flatMap((link) => itemIdOf(link.title) ?? []);
  }

  async #byId(ids: string[], parts: Parts): Promise<Map<string, Json>> {
    const found = new Map<string, Json>();
    await this.#inBatches(ids.filter(isWellFormed), parts, async (batch, get) => {
      try {
        const query = this.#queries.getEntities({ ids: batch as EntityId[], ...parts });
        const { entities } = await get(this.#url(query));
        // The flag is an empty string.
        for (const [id, json] of Object.entries(entities)) if (!('missing' in json)) found.set(id, json);
        return batch.filter((id) => !(id in entities));
      } catch (error) {
        if (!(error instanceof ApiError) || error.details.code !== 'no-such-entity') throw error;
        if (batch.includes(error.details.id ?? '')) return batch.filter((id) => id !== error.details.id);
        return batch.length > 1 ? batch : [];
      }
    });
    return found;
  }

  /**
   * `ask` gives back the keys that it got no answer for. A large answer is cut short with only a warning, so those
   * are asked again: in halves, if none was answered.
   */
  async #inBatches(
    keys: string[],
    parts: Parts,
    ask: (batch: string[], get: Get) => Promise<string[]>,
  ): Promise<void> {
    const sizes = parts === WHOLE ? this.#batchSize : undefined;
    const [unasked, waiting] = [[...new Set(keys)], [] as string[][]];
    while (waiting.length || unasked.length) {
      const batch = waiting.pop() ?? unasked.splice(0, sizes?.next ?? MAX_VALUES);
      const left = await ask(batch, (url) => this.#get(url, (ms) => sizes?.note(batch.length, ms)));
      if (left.length === 1 && batch.length === 1)
        throw new RequestFault(`${this.api.url.host} leaves ${left.join()} out of its answer`);
      waiting.push(...chunk(left, Math.ceil(batch.length / (left.length < batch.length ? 1 : 2))));
    }
  }

  async #get(url: URL, onTurn: (ms: number) => void): Promise<z.infer<typeof Entities>> {
    url.searchParams.set('sitefilter', this.site);
    try {
      return await this.api.gateway.request(url, Entities, PRIORITY.lookup, onTurn);
    } catch (error) {
      if (!(error instanceof ApiError) || error.details.code === 'no-such-entity') throw error;
      throw new UsageError(
        `${error.message} Check that --wikidata is a Wikibase, and that --wikidata-site names a wiki that it links to.`,
      );
    }
  }

  #url(query: string): URL {
    return new URL(new URL(query).search, this.api.url);
  }
}
