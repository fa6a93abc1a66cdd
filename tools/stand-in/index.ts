import { Faults } from './gateway/faults.js';
import { EdgeGateway } from './gateway/gateway.js';
import { serve } from './gateway/http.js';
import { LIMITS, type Limits } from './gateway/limits.js';
import { RequestLog, type Call } from './gateway/log.js';
import { html } from './gateway/replies.js';
import { answer } from './mediawiki/action-api.js';
import { siteOf } from './mediawiki/titles.js';
import { StandInStream } from './stream/stream.js';
import { wikiActions } from './wiki/api.js';
import type { PageFallbacks } from './wiki/page-store.js';
import { StandInWiki } from './wiki/wiki.js';
import { wikibaseActions } from './wikibase/api.js';
import type { EntityJson, EntityFallbacks } from './wikibase/entity-store.js';
import { StandInWikibase } from './wikibase/wikibase.js';

const ROUTE = /^\/(?:(wiki|wikidata)\/w\/api\.php|v2\/stream\/([^/]+))$/;

export interface StandInOptions {
  /** The wiki's id. */
  wiki?: string;
  /** Wikibase JSON that is older than the stream's history. */
  entities?: EntityJson[];
  limits?: Partial<Limits>;
  /** Asked for what was never stored. Lists and searches leave their answers out. */
  fallbacks?: PageFallbacks & EntityFallbacks;
}

type Urls = Record<Call['service'], string>;

/** The addresses of the services under an origin. `events` is followed by `/` and the streams' names. */
export const urlsOf = (origin: string): Urls => ({
  wiki: `${origin}/wiki/w/api.php`,
  wikidata: `${origin}/wikidata/w/api.php`,
  events: `${origin}/v2/stream`,
});

/**
 * A stand-in for EventStreams, one Wikipedia and Wikidata. Its `fetch` needs no socket, and takes its time only
 * from `Date.now` and `setTimeout`, so it runs under fake timers.
 */
export class StandIn {
  readonly limits: Limits;
  readonly log = new RequestLog();
  readonly stream: StandInStream;
  readonly faults: Faults;
  readonly gateway: EdgeGateway;
  readonly wikidata: StandInWikibase;
  readonly wiki: StandInWiki;
  #server?: Awaited<ReturnType<typeof serve>>;

  constructor({ wiki = 'enwiki', entities = [], limits, fallbacks = {} }: StandInOptions = {}) {
    const site = siteOf(wiki);
    this.limits = { ...LIMITS, ...limits };
    this.stream = new StandInStream(site, this.limits, this.log);
    this.faults = new Faults(this.stream);
    this.gateway = new EdgeGateway(this.limits, this.log, this.faults);
    this.wikidata = new StandInWikibase(wiki, this.stream, this.faults, fallbacks);
    this.wiki = new StandInWiki(site, this.stream, this.wikidata, this.faults, fallbacks);
    for (const entity of entities) this.wikidata.edit(entity, { silent: true });
  }

  readonly fetch: typeof fetch = async (input, init) => {
    const request = new Request(input, init);
    // A Request follows its caller's signal only until it is collected, and a stream outlives that.
    return this.#respond(request, init?.signal ?? (input instanceof Request ? input : request).signal);
  };

  async listen(port = 0): Promise<Urls> {
    this.#server ??= await serve((request) => this.#respond(request, request.signal), port);
    return urlsOf(this.#server.origin);
  }

  /** Ends every connection. The state stays, and `listen` may be called again. */
  async close(): Promise<void> {
    this.stream.drop();
    await this.#server?.close();
    this.#server = undefined;
  }

  async #respond(request: Request, signal: AbortSignal): Promise<Response> {
    const { pathname, searchParams } = new URL(request.url);
    const [matches, service = 'events', streams] = ROUTE.exec(pathname) ?? [];
    if (!matches) return html('Not Found', 404);
    const isForm = request.headers.get('content-type')?.startsWith('application/x-www-form-urlencoded');
    const params = Object.fromEntries([
      ...searchParams,
      ...new URLSearchParams(isForm ? await request.text() : ''),
    ]);
    const call: Call = {
      service: service as Call['service'],
      action: streams ? 'stream' : actionOf(params),
      url: request.url,
      params,
      headers: Object.fromEntries(request.headers),
      time: Date.now(),
    };
    return this.gateway.pass(call, signal, () => {
      if (streams) return this.stream.connect(decodeURIComponent(streams).split(','), call, signal);
      const actions = service === 'wiki' ? wikiActions : wikibaseActions;
      return answer(actions(this.wiki, this.wikidata), call, this.limits, this.log);
    });
  }
}

/** A query goes by its modules, such as `info|revisions` or `siteinfo`. */
function actionOf({ action = '', prop, list, meta }: Call['params']): string {
  return (action === 'query' && [prop, list, meta].filter(Boolean).join('|')) || action;
}
