import { DEFAULT_SITE } from '../../connectors/wikidata/entity-json.js';
import {
  apiUrl,
  EVENT_STREAMS,
  httpUrl,
  isWikimedia,
  siteOf,
  WIKIDATA,
  wikiApiUrl,
} from '../../connectors/wikimedia/endpoints.js';
import { UsageError } from '../core/ports/errors.js';
import type { Settings } from './settings.js';

export interface Sites {
  wiki?: URL;
  wikibase?: URL;
  events?: URL;
  /** The wiki's name in sitelinks. */
  site: string;
  /** The dump that is the knowledge base, or that seeds the live one. */
  dump?: string;
}

/** What the settings name, and what follows from it. Wikimedia is a default only beside a site of Wikimedia's. */
export function sitesOf({ wiki, wikidata, wikidataSeed, wikidataSite, events }: Settings): Sites {
  const isUrl = /^https?:\/\//i.test(wikidata ?? '');
  const named = wiki === undefined ? undefined : wikiApiUrl(wiki);
  const onWikimedia = named !== undefined && isWikimedia(named);
  const location = isUrl ? wikidata : wikidata === undefined && onWikimedia ? WIKIDATA : undefined;
  const wikibase = location === undefined ? undefined : apiUrl('--wikidata', location);
  if (wikidataSeed !== undefined && !wikibase)
    throw new UsageError(
      '--wikidata-seed seeds a live Wikibase: give its URL with --wikidata, or pass the dump there',
    );
  const site = wikidataSite ?? (named && siteOf(named)) ?? DEFAULT_SITE;
  const stream = events ?? (onWikimedia ? EVENT_STREAMS : undefined);
  return {
    // Links that go through a redirect need the wiki, also where pages come from a file.
    wiki: named ?? (wikibase && isWikimedia(wikibase) ? wikiApiUrl(site) : undefined),
    wikibase,
    events: stream === undefined ? undefined : httpUrl('--events', stream),
    site,
    dump: wikibase ? wikidataSeed : wikidata,
  };
}
