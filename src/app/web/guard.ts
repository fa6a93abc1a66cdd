import { timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { digest } from '../../core/identity.js';

export interface Access {
  token?: string;
  /** The host names by which the server may be reached, beside localhost and addresses. */
  names: string[];
}

const ADDRESS = /^(?:\d+(?:\.\d+){3}|\[[\da-f:.]+\])$/;

export const isLoopback = (host: string): boolean =>
  /^(?:localhost|127(?:\.\d+){3}|::1|\[::1\])$/i.test(host);

const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);

/** Keeps out other sites' pages: those that send a request here, and those that point a name of their own here. */
export function sameOrigin({ token, names }: Access): MiddlewareHandler {
  return async (c, next) => {
    const { host = '', origin } = c.req.header();
    const name = (/^[\w.:[\]-]+$/.test(host) && urlOf(`http://${host}`)?.hostname) || '';
    if (!isLoopback(name) && !(token && (ADDRESS.test(name) || names.includes(name))))
      return c.json(
        { error: 'This server is not known by that name. Start it with --allow-host and --token' },
        403,
      );
    if (origin !== undefined && urlOf(origin)?.host !== host.toLowerCase())
      return c.json({ error: 'Requests from other sites are refused' }, 403);
    return next();
  };
}

/** For every request for data. A link or an image on another site sends no Origin, but browsers still say whence it came. */
export function authorised({ token }: Access): MiddlewareHandler {
  const fixedLength = (text: string): Buffer => Buffer.from(digest(text));
  return async (c, next) => {
    if (/^(?:cross|same)-site$/.test(c.req.header('sec-fetch-site') ?? ''))
      return c.json({ error: 'Requests from other sites are refused' }, 403);
    const given = c.req.header('authorization')?.replace(/^bearer +/i, '') ?? '';
    if (token && !timingSafeEqual(fixedLength(given), fixedLength(token)))
      return c.json({ error: 'This server needs its token' }, 401, { 'www-authenticate': 'Bearer' });
    return next();
  };
}
