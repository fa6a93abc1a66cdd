import { OutageError, UsageError } from '../../src/ports/errors.js';

const FALLBACK_RETRY_MS = 60_000;
const CONTACT = /[^\s@]+@[^\s@]+\.[a-z]{2,}|https?:\/\/\S+/i;

/** Wikimedia's policy asks for this form, and allows a client that gives no contact ten requests a minute. */
export function userAgent(version: string, contact: string | undefined): string {
  const given = contact?.trim() ?? '';
  if (!given) {
    throw new UsageError(
      "A wiki's operators must be able to reach you: pass --contact with your email address or the URL of your " +
        'user page, or set FACTSTREAM_CONTACT. It is sent in the User-Agent of each request.',
    );
  }
  if (given.length > 200 || !CONTACT.test(given) || /\p{Cc}/u.test(given))
    throw new UsageError('--contact must be an email address or a URL, on one line of up to 200 characters');
  const ascii = given
    .replace(/[^ -~]+/gu, encodeURIComponent)
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  return `factstream/${version} (${ascii}) node/${process.versions.node}`;
}

/** The wait that a response asks for, in seconds or as a date. */
export function retryAfterMs({ headers }: Response, fallback = FALLBACK_RETRY_MS): number {
  const value = headers.get('retry-after')?.trim() ?? '';
  const wait = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? fallback : Math.max(0, wait);
}

export function unreachable({ host }: URL, error: unknown): OutageError {
  const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  return new OutageError(`Cannot reach ${host}: ${cause?.code ?? cause?.message ?? message}`, {
    cause: error,
  });
}
