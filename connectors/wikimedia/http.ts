import { OutageError } from '../../src/core/ports/errors.js';

const FALLBACK_RETRY_MS = 60_000;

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
