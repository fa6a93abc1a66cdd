import { cacheFolder } from '../../connectors/files/folders.js';
import { AnswerCache, cacheFile } from '../../connectors/wikidata/answer-cache.js';
import { LiveKnowledgeBase } from '../../connectors/wikidata/live.js';
import { Wikibase } from '../../connectors/wikidata/wikibase.js';
import { ActionApi } from '../../connectors/wikimedia/action-api.js';
import { userAgent } from '../../connectors/wikimedia/contact.js';
import { EventStreams } from '../../connectors/wikimedia/event-streams.js';
import { Gateway } from '../../connectors/wikimedia/gateway.js';
import { MediaWiki } from '../../connectors/wikimedia/mediawiki.js';
import { RecentChanges } from '../../connectors/wikimedia/recent-changes.js';
import { isWikimedia } from '../../connectors/wikimedia/endpoints.js';
import { digest } from '../core/identity.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import type { Logger } from '../core/ports/logger.js';
import type { ChangeFeed, Wiki } from '../core/ports/wiki.js';
import { PACKAGE } from './package.js';
import { DEFAULT_CACHE_DAYS, DEFAULT_REQUESTS_PER_MINUTE, type Settings } from './settings.js';
import type { Sites } from './sites.js';

/** The live sites that the settings name, all behind one gateway. */
export class Services {
  readonly wiki?: Wiki;
  readonly #gateway: Gateway;
  readonly #wikiApi?: ActionApi;
  readonly #wikibaseApi?: ActionApi;

  constructor(
    private readonly sites: Sites,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {
    const { contact, requestsPerMinute = DEFAULT_REQUESTS_PER_MINUTE } = settings;
    const onWikimedia = [sites.wiki, sites.wikibase].some((url) => url && isWikimedia(url));
    this.#gateway = new Gateway(
      {
        userAgent: userAgent(PACKAGE.version, contact, onWikimedia),
        requestsPerMinute,
        budgetFolder: cacheFolder('budgets'),
      },
      logger,
    );
    this.#wikiApi = sites.wiki && new ActionApi(sites.wiki, this.#gateway);
    this.#wikibaseApi = sites.wikibase && new ActionApi(sites.wikibase, this.#gateway);
    this.wiki = this.#wikiApi && new MediaWiki(this.#wikiApi);
  }

  /** The live Wikibase if there is one, with its cache in `folder`. */
  knowledgeBase(folder: string, seed: KnowledgeBase): KnowledgeBase {
    if (!this.#wikibaseApi) return seed;
    const name = digest(`${this.#wikibaseApi.url.href} ${this.sites.site}`);
    const wikibase = new Wikibase(this.#wikibaseApi, this.sites.site);
    const cache = new AnswerCache(
      cacheFile(folder, name),
      this.settings.cacheDays ?? DEFAULT_CACHE_DAYS,
      seed.fingerprint(),
    );
    return new LiveKnowledgeBase({ name, wikibase, cache, seed, wiki: this.wiki });
  }

  async wikibaseSite(): Promise<{ id: string } | undefined> {
    return this.#wikibaseApi?.site();
  }

  /** The event stream tells of the sites that it carries, and any other is polled. */
  async feeds(): Promise<ChangeFeed[]> {
    const { events } = this.sites;
    const streamed = (api: ActionApi | undefined): ActionApi | undefined =>
      events && api && isWikimedia(api.url) === isWikimedia(events) ? api : undefined;
    const feeds: ChangeFeed[] = [];
    const [wiki, wikibase] = [
      await streamed(this.#wikiApi)?.site(),
      await streamed(this.#wikibaseApi)?.site(),
    ];
    if (events && (wiki || wikibase)) {
      const followed = { wiki: wiki?.id, wikibase: wikibase?.id };
      const server = { url: events, isBusy: isWikimedia(events) };
      feeds.push(new EventStreams(server, followed, this.#gateway.settings.userAgent, this.logger));
    }
    if (this.#wikiApi && !wiki) feeds.push(new RecentChanges(this.#wikiApi, 'pages'));
    if (this.#wikibaseApi && !wikibase) feeds.push(new RecentChanges(this.#wikibaseApi, 'items'));
    return feeds;
  }

  close(): void {
    this.#gateway.close();
  }
}
