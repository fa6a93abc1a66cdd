import { answer } from './action-api.js';
import { siteOf } from './events.js';
import { Faults } from './faults.js';
import { Gateway } from './gateway.js';
import { serve } from './http.js';
import { LIMITS } from './limits.js';
import { Log } from './log.js';
import { html } from './replies.js';
import { Stream } from './stream.js';
import { wikiActions } from './wiki-api.js';
import { Wiki } from './wiki.js';
import { wikibaseActions } from './wikibase-api.js';
import { Wikibase } from './wikibase.js';

const ROUTE = /^\/(?:(wiki|wikidata)\/w\/api\.php|v2\/stream\/([^/]+))$/;

/** The addresses of the services under an origin. `events` is followed by `/` and the streams' names. */
export const urlsOf = (origin) => ({
  wiki: `${origin}/wiki/w/api.php`,
  wikidata: `${origin}/wikidata/w/api.php`,
  events: `${origin}/v2/stream`,
});

/**
 * A stand-in for EventStreams, one Wikipedia and Wikidata. Its `fetch` needs no socket, and takes its time only
 * from `Date.now` and `setTimeout`, so it runs under fake timers.
 * @param {object} [options]
 * @param {string} [options.wiki] The wiki's id.
 * @param {object[]} [options.entities] Wikibase JSON that is older than the stream's history.
 * @param {Partial<typeof LIMITS>} [options.limits]
 * @param {object} [options.fallbacks] Asked for what was never stored. Lists and searches leave their answers out.
 * @param {(title: string) => { pageId: number, text?: string | (() => string), revisionId?: number,
 *   timestamp?: string } | undefined} [options.fallbacks.pageByTitle] Its ids must differ from the stored pages'.
 * @param {(id: string) => object | undefined} [options.fallbacks.entityById]
 * @param {(title: string) => object | undefined} [options.fallbacks.entityByTitle]
 */
export function createStandIn({ wiki: id = 'enwiki', entities = [], limits: ours, fallbacks = {} } = {}) {
  const limits = { ...LIMITS, ...ours };
  const site = siteOf(id);
  const log = new Log(limits);
  const stream = new Stream({ site, limits, log });
  const faults = new Faults(stream);
  const gateway = new Gateway({ limits, log, faults });
  const wikidata = new Wikibase({ client: id, stream, faults, fallbacks });
  const wiki = new Wiki({ site, stream, wikidata, faults, fallbacks });
  const actions = { wiki: wikiActions(wiki, wikidata), wikidata: wikibaseActions(wikidata, wiki) };
  for (const entity of entities) wikidata.edit(entity, { silent: true });
  let server;

  /** @type {typeof globalThis.fetch} */
  async function fetch(input, init) {
    const request = new Request(input, init);
    // A Request follows its caller's signal only until it is collected, and a stream outlives that.
    const signal = init?.signal ?? input.signal ?? request.signal;
    const { pathname, searchParams } = new URL(request.url);
    const [matches, service = 'events', streams] = ROUTE.exec(pathname) ?? [];
    if (!matches) return html('Not Found', 404);
    const params = Object.fromEntries([...searchParams, ...(await formOf(request))]);
    const headers = Object.fromEntries(request.headers);
    const call = {
      service,
      action: streams ? 'stream' : actionOf(params),
      params,
      headers,
      time: Date.now(),
    };
    return gateway.pass(call, { url: request.url, signal }, () =>
      streams
        ? stream.connect(decodeURIComponent(streams).split(','), call, signal)
        : answer(actions[service], call, { limits, log }),
    );
  }

  async function listen(port = 0) {
    server ??= await serve(fetch, port);
    return urlsOf(server.origin);
  }

  /** Ends every connection. The state stays, and `listen` may be called again. */
  async function close() {
    stream.drop();
    await server?.close();
    server = undefined;
  }

  return { fetch, listen, close, wiki, wikidata, stream, gateway, faults, log, limits };
}

async function formOf(request) {
  const isForm = request.headers.get('content-type')?.startsWith('application/x-www-form-urlencoded');
  return isForm ? new URLSearchParams(await request.text()) : [];
}

/** A query goes by its modules, such as `info|revisions` or `siteinfo`. */
function actionOf({ action = '', prop, list, meta }) {
  return (action === 'query' && [prop, list, meta].filter(Boolean).join('|')) || action;
}
