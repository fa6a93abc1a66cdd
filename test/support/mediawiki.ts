import { ADMIN } from '../../tools/servers/mediawiki.js';

export { WIKI_ID } from '../../tools/servers/mediawiki.js';

type Params = Record<string, string | number | undefined>;

/** An administrator of the MediaWiki at `url`, who acts through its Action API. */
export async function logIn(url: string) {
  const cookies = new Map<string, string>();

  async function call(params: Params) {
    const given = Object.entries(params).filter(([, value]) => value !== undefined);
    const response = await fetch(`${url}?format=json&formatversion=2`, {
      method: 'POST',
      headers: { cookie: [...cookies.values()].join('; ') },
      body: new URLSearchParams(given.map(([name, value]) => [name, String(value)])),
    });
    for (const header of response.headers.getSetCookie()) {
      cookies.set(header.split('=')[0]!, header.split(';')[0]!);
    }
    const reply = await response.json();
    if (reply.error) throw new Error(`MediaWiki refused ${params.action}: ${reply.error.info}`);
    return reply;
  }

  const tokenFor = async (type: string): Promise<string> =>
    (await call({ action: 'query', meta: 'tokens', type })).query.tokens[`${type}token`];
  const credentials = { lgname: ADMIN.name, lgpassword: ADMIN.password, lgtoken: await tokenFor('login') };
  const { login } = await call({ action: 'login', ...credentials });
  if (login.result !== 'Success') throw new Error(`MediaWiki refused the login: ${login.reason}`);
  const token = await tokenFor('csrf');
  const act = async (action: string, params: Params) => (await call({ action, ...params, token }))[action];

  return {
    call,

    /** A null edit has no `revisionId` or `timestamp`. */
    async edit({ title, text }: { title: string; text: string }) {
      const saved = await act('edit', { title, text });
      return {
        pageId: saved.pageid as number,
        revisionId: saved.newrevid as number,
        title: saved.title as string,
        timestamp: saved.newtimestamp as string,
      };
    },

    async move(from: string, to: string, { redirect = true } = {}) {
      await act('move', { from, to, noredirect: redirect ? undefined : 1 });
    },

    async delete(title: string) {
      await act('delete', { title });
    },

    async undelete(title: string) {
      await act('undelete', { title });
    },

    /** Hides a revision's text. MediaWiki refuses that for a page's current revision. */
    async hide(revisionId: number, { suppress = false } = {}) {
      const params = {
        type: 'revision',
        ids: revisionId,
        hide: 'content',
        suppress: suppress ? 'yes' : 'no',
      };
      const { items } = await act('revisiondelete', params);
      if (!items[0].texthidden)
        throw new Error(`MediaWiki did not hide it: ${JSON.stringify(items[0].errors)}`);
    },
  };
}
