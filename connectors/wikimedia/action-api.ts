import { z } from 'zod';
import { RequestFault } from '../../src/core/ports/errors.js';
import { PRIORITY, type Gateway } from './gateway.js';

/** More values of one parameter fail the whole request. */
export const MAX_VALUES = 50;

export const Id = z.int().transform(String);

/** Wikidata keeps items in the main namespace, and other Wikibases under `Item:`. */
export function itemIdOf(title: string): string | undefined {
  return /^(?:Item:)?(Q\d+)$/.exec(title)?.[1];
}

/** Whether the API can be asked for this title: a `|` would split it, and no page has the others. */
export function isPossibleTitle(title: string): boolean {
  return /\S/.test(title) && !/[#<>[\]|{}\p{Cc}\p{Cs}]/u.test(title) && Buffer.byteLength(title) <= 255;
}

const SiteInfo = z.object({
  general: z.object({
    wikiid: z.string(),
    server: z.string(),
    base: z.string().optional(),
    articlepath: z.string(),
    time: z.string().optional(),
  }),
});

export interface Site {
  id: string;
  /** A page's URL, with `$1` for its title. */
  articleUrl: string;
  /** How far its clock is ahead of ours. */
  skewMs: number;
}

type Parameters = Record<string, string>;

/** One site's `action=query`. */
export class ActionApi {
  #site?: Site;

  constructor(
    readonly url: URL,
    readonly gateway: Gateway,
  ) {}

  /** Yields the `query` of each part of the answer, asking for the next only when it is wanted. */
  async *query<T>(parameters: Parameters, schema: z.ZodType<T>, priority: number): AsyncGenerator<T> {
    const Answer = z
      .object({
        query: schema.optional(),
        continue: z.record(z.string(), z.coerce.string()).optional(),
        batchcomplete: z.unknown().optional(),
      })
      .refine((answer) => Object.keys(answer).length > 0);
    let continuation: Parameters | undefined = {};
    while (continuation) {
      const fixed = { action: 'query', format: 'json', formatversion: '2' };
      const url = new URL(
        `?${new URLSearchParams({ ...fixed, ...parameters, ...continuation }).toString()}`,
        this.url,
      );
      const answer: z.infer<typeof Answer> = await this.gateway.request(url, Answer, priority);
      if (answer.query) yield answer.query;
      if (JSON.stringify(answer.continue) === JSON.stringify(continuation))
        throw new RequestFault(`${url.host} repeats a part of its answer without end`);
      continuation = answer.continue;
    }
  }

  async site(): Promise<Site> {
    if (this.#site) return this.#site;
    for await (const { general } of this.query({ meta: 'siteinfo' }, SiteInfo, PRIORITY.text)) {
      const { wikiid: id, server, base, articlepath, time = '' } = general;
      // The server may be given with no scheme, which the main page's URL has.
      const articleUrl = new URL(server, base ?? this.url).origin + articlepath;
      return (this.#site = { id, articleUrl, skewMs: Date.parse(time) - Date.now() || 0 });
    }
    throw new RequestFault(`${this.url.host} does not say which wiki it is`);
  }
}
