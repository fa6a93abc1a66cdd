type Fields = Record<string, string>;

const reply = (type: string, body: string, status: number, headers?: Fields): Response =>
  new Response(body, { status, headers: { 'content-type': `${type}; charset=utf-8`, ...headers } });

export const plainText = (text: string, status: number, headers?: Fields): Response =>
  reply('text/plain', text, status, headers);

export const html = (title: string, status: number, headers?: Fields): Response =>
  reply('text/html', `<!DOCTYPE html>\n<html lang="en"><title>${title}</title></html>\n`, status, headers);

export const retryAfter = (seconds: number | null): Fields =>
  seconds === null ? {} : { 'retry-after': String(seconds) };

export const tooManyRequests = (seconds: number | null): Response =>
  plainText('You are making too many requests to the API.\n', 429, retryAfter(seconds));

/** The Action API fails with HTTP 200. */
export const apiError = <Fault extends { code: string }>(
  error: Fault,
  rest: object,
  headers?: Fields,
): Response =>
  Response.json(
    { error, ...rest, servedby: 'stand-in' },
    { headers: { 'mediawiki-api-error': error.code, ...headers } },
  );

/** What `fetch` rejects with when the peer hangs up. */
export class ConnectionDropped extends TypeError {
  constructor() {
    super('fetch failed', { cause: Object.assign(new Error('read ECONNRESET'), { code: 'ECONNRESET' }) });
  }
}
