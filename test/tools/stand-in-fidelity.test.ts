import { beforeAll, describe, expect, it } from 'vitest';
import { StandIn, urlsOf } from '../../tools/stand-in/index.js';
import { logIn } from '../support/mediawiki.js';
import { mediawikiUrl } from '../support/servers.js';

type Params = Record<string, string>;

const TEXT = { prop: 'revisions', rvslots: 'main', rvprop: 'ids|timestamp|size|sha1|content' };

/** Blurs the times, names and wording in which two wikis may differ. */
function essence(key: string, value: unknown) {
  if (key === 'docref' || key === 'servedby') return undefined;
  const isIncidental = /^(timestamp|touched|info|user|comment|minor|warnings|invalidreason)$/.test(key);
  return isIncidental && typeof value !== 'object' ? typeof value : value;
}

describe.skipIf(!mediawikiUrl)('the stand-in and MediaWiki, after the same acts', () => {
  const peers = new StandIn();
  const run = `Run${Date.now()}`;
  const named = (text: string) => text.replaceAll('@', run);
  const ids: Record<string, { pageId: number; revisionId: number }> = {};

  /** Every reply of a query, through its continuations. */
  async function replies(send: typeof fetch, url: string, params: Params) {
    const all = [];
    for (let next: Params | undefined = {}; next; next = all.at(-1).continue) {
      const body = new URLSearchParams({
        action: 'query',
        format: 'json',
        formatversion: '2',
        ...params,
        ...next,
      });
      const response = await send(url, {
        method: 'POST',
        body,
        headers: { 'user-agent': 'test/1 (a@example.org)' },
      });
      all.push(JSON.parse(await response.text(), essence));
    }
    return all;
  }

  beforeAll(async () => {
    const admin = await logIn(mediawikiUrl!);
    async function edit(key: string, title: string, text: string) {
      const page = { title: named(title), text: named(text) };
      ids[key] = await admin.edit(page);
      peers.wiki.edit({ ...page, ...ids[key] });
    }
    async function both(act: 'delete' | 'undelete', title: string) {
      await admin[act](named(title));
      peers.wiki[act](named(title));
    }
    await edit('first', '@ Ada', 'Born.');
    await edit('hidden', '@ Ada', 'Libel.');
    await edit('ada', '@ Ada', 'Née. [[Category:@ people]] [[category:@_poets|Z]] <!-- [[Category:No]] -->');
    await edit('bo', '@ Bo', '[[Category:@ people]]');
    await edit('subcat', 'Category:@ poets', '[[Category:@ people]]');
    await edit('talk', 'Talk:@ Ada', '[[Category:@ people]]');
    await edit('short', '@ A', '#REDIRECT [[@_Ada#Early life]]');
    await edit('double', '@ AA', '#redirect [[@ A]]');
    await edit('broken', '@ Broken', '#REDIRECT [[@ Nowhere]]');
    await edit('loop', '@ Loop', '#REDIRECT [[@ Loop]]');
    await edit('gone', '@ Gone', '[[Category:@ people]]');
    await edit('back', '@ Back', 'Restored.');
    await edit('moved', '@ Old', 'Moved.');
    await admin.move(named('@ Old'), named('@ New'));
    peers.wiki.move(named('@ Old'), named('@ New'));
    await both('delete', '@ Gone');
    await both('delete', '@ Back');
    await both('undelete', '@ Back');
    await admin.hide(ids.hidden!.revisionId);
    peers.wiki.hide(ids.hidden!.revisionId);
    await admin.hide(ids.first!.revisionId, { suppress: true });
    peers.wiki.hide(ids.first!.revisionId, { suppress: true });
  });

  it.each<Params>([
    { ...TEXT, revids: 'bo|ada|hidden|first|gone|back' },
    { ...TEXT, pageids: 'moved|gone|ada|back' },
    { ...TEXT, revids: 'gone' },
    { prop: 'revisions', revids: 'hidden|ada' },
    { prop: 'info', titles: '@_Ada|@ Gone|@ Old|@ New|a[b|Special:Log' },
    { prop: 'info', pageids: 'short|bo|gone', redirects: '1' },
    { prop: 'pageprops', ppprop: 'wikibase_item', titles: '@ AA|@ Broken|@ Old|@ Ada#x', redirects: '1' },
    { titles: '@ Loop', redirects: '1' },
    { titles: ' talk : @_Ada|e\u0301 (@)|:@ Bo|Category:|../a|a%20b' },
    { titles: '\u001fa|b\u001f@ Bo' },
    { prop: 'info|categories', pageids: 'ada|bo', cllimit: '2' },
    { prop: 'categories', pageids: 'ada|bo', cllimit: 'max' },
    { list: 'allpages', apprefix: '@', aplimit: '4' },
    { list: 'allpages', apprefix: '@', apfilterredir: 'nonredirects', aplimit: '501' },
    { list: 'categorymembers', cmtitle: 'Category:@ people', cmprop: 'ids|title|type', cmlimit: '2' },
    { list: 'categorymembers', cmtitle: 'Category:@ people', cmtype: 'subcat' },
    { list: 'categorymembers', cmtitle: 'Category:@ people', cmnamespace: '0|14' },
    { list: 'categorymembers', cmtitle: '@ people' },
    { titles: [...Array(51).keys()].join('|') },
    { titles: '@ Ada', pageids: 'ada' },
    { pageids: 'x' },
    { titles: '@ Bo', prop: 'nothing', unknown: '1' },
  ])('answer alike to %j', async (template) => {
    const params = Object.fromEntries(Object.entries(template).map(([name, value]) => [name, named(value)]));
    for (const [name, field] of [
      ['revids', 'revisionId'],
      ['pageids', 'pageId'],
    ] as const) {
      params[name] &&= params[name].replace(/\w+/g, (key) => String(ids[key]?.[field] ?? key));
    }
    const real = await replies(fetch, mediawikiUrl!, params);
    expect(await replies(peers.fetch, urlsOf('http://127.0.0.1').wiki, params)).toEqual(real);
  });
});
