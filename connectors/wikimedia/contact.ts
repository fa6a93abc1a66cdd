import { UsageError } from '../../src/core/ports/errors.js';
import { isWikimedia } from './endpoints.js';

const EMAIL = /[^\s@/]+@([^\s@/]+\.[a-z]{2,})/i;
const LINK = /https?:\/\/\S+/i;
/** The names that are set aside for examples. */
const EXAMPLE_HOST = /(?:^|\.)example(?:\.(?:org|com|net))?$/i;
/** Wikimedia reads a URL only up to the first other character, so `User:A` and `User:B` would be one contact. */
const ENDS_A_URL = /[^\w\-/.%]/gu;

const percentEncoded = (text: string): string =>
  Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&');

const withPathEncoded = (link: string): string =>
  link.replace(/^(\w+:\/\/[^/?#]*)([^?#]*)/, (_, origin: string, path: string) =>
    origin.concat(path.replace(ENDS_A_URL, percentEncoded)),
  );

/** Whether others give the same, as far as Wikimedia reads it. An email address comes first there. */
function isShared(contact: string): boolean {
  const domain = EMAIL.exec(contact)?.[1];
  if (domain) return EXAMPLE_HOST.test(domain);
  const link = LINK.exec(contact)?.[0] ?? '';
  if (!URL.canParse(link)) return false;
  const url = new URL(link);
  const namesNobody = /^\/(?:wiki\/?|w\/index\.php|wiki\/User:Example)?$/.test(url.pathname);
  return EXAMPLE_HOST.test(url.hostname) || (isWikimedia(url) && namesNobody);
}

/**
 * Wikimedia's policy asks for this form. It allows a client that gives no contact ten requests a minute, and all that
 * give the same one 200 between them.
 */
export function userAgent(version: string, contact: string | undefined, onWikimedia = false): string {
  const given = contact?.trim() ?? '';
  if (!given) {
    throw new UsageError(
      "A wiki's operators must be able to reach you: pass --contact with your email address, or set " +
        'FACTSTREAM_CONTACT. It is sent in the User-Agent of each request.',
    );
  }
  if (given.length > 200 || !(EMAIL.test(given) || LINK.test(given)) || /\p{Cc}/u.test(given))
    throw new UsageError('--contact must be an email address or a URL, on one line of up to 200 characters');
  if (onWikimedia && isShared(given)) {
    throw new UsageError(
      `--contact ${given} is not yours alone, and Wikimedia limits requests by contact: give your own email address`,
    );
  }
  const ascii = given.replace(LINK, withPathEncoded).replace(/[^ -~]|[()]/gu, percentEncoded);
  return `factstream/${version} (${ascii}) node/${process.versions.node}`;
}
