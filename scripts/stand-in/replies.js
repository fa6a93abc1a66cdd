const reply = (type, body, status, headers) =>
  new Response(body, { status, headers: { 'content-type': `${type}; charset=utf-8`, ...headers } });

export const json = (value, status = 200, headers = {}) =>
  reply('application/json', JSON.stringify(value), status, headers);

export const plainText = (text, status, headers = {}) => reply('text/plain', text, status, headers);

export const html = (title, status, headers = {}) =>
  reply('text/html', `<!DOCTYPE html>\n<html lang="en"><title>${title}</title></html>\n`, status, headers);

export const retryAfter = (seconds) => (seconds === null ? {} : { 'retry-after': String(seconds) });

export const tooManyRequests = (seconds) =>
  plainText('You are making too many requests to the API.\n', 429, retryAfter(seconds));

/** The Action API fails with HTTP 200. */
export const apiError = (error, rest = {}, headers = {}) =>
  json({ error, ...rest, servedby: 'stand-in' }, 200, { 'mediawiki-api-error': error.code, ...headers });

/** What `fetch` rejects with when the peer hangs up. */
export class ConnectionDropped extends TypeError {
  constructor() {
    super('fetch failed', { cause: Object.assign(new Error('read ECONNRESET'), { code: 'ECONNRESET' }) });
  }
}
