import { BadMessageError, OutageError, UsageError } from '../../src/core/ports/errors.js';
import { CodecError } from './codecs.js';
import { redact, type KafkaSettings } from './settings.js';

/** The fields by which kafkajs tells its errors apart, and those in which it nests them. */
interface KafkaError extends Error {
  type?: string;
  code?: string | number;
  errors?: unknown[];
  error?: unknown;
  partitions?: unknown[];
}

export const REBALANCING = /^(REBALANCE_IN_PROGRESS|ILLEGAL_GENERATION|UNKNOWN_MEMBER_ID)$/;
const TOO_LARGE = /^(MESSAGE_TOO_LARGE|RECORD_LIST_TOO_LARGE)$/;
const SASL_REFUSED = /^(SASL_AUTHENTICATION_FAILED|UNSUPPORTED_SASL_MECHANISM|ILLEGAL_SASL_STATE)$/;
const REQUEST_REFUSED =
  /_AUTHORIZATION_FAILED$|^(POLICY_VIOLATION|INVALID_(CONFIG|PARTITIONS|SESSION_TIMEOUT|TOPIC_EXCEPTION))$/;
const TLS_REFUSED = /CERT|^ERR_(SSL|TLS)_|^UNABLE_TO_VERIFY/;
const HUNG_UP = /Closed connection|ECONNRESET|before secure TLS connection/;

/** The error and every one nested in it, outermost first. */
function unwrap(error: unknown): KafkaError[] {
  if (typeof error !== 'object' || error === null) return [];
  const { cause, error: inner, errors = [], partitions = [] } = error as KafkaError;
  return [error as KafkaError, ...[cause, inner, ...errors, ...partitions].flatMap(unwrap)];
}

/** Whether the broker answered with one of these protocol errors. */
export function hasType(error: unknown, types: RegExp): boolean {
  return unwrap(error).some(({ type = '' }) => types.test(type));
}

/** Says what the caller should do about a failed call. The cause is left off, since it may hold credentials. */
export function toPortError(error: unknown, settings: KafkaSettings): Error {
  if ([OutageError, UsageError, BadMessageError].some((kind) => error instanceof kind)) return error as Error;
  const errors = unwrap(error);
  const kafka = `Kafka at ${settings.brokers.join(',')}`;
  const innermost = errors.findLast(({ message }) => message)?.message ?? String(error);
  const reason = redact(settings, innermost).replace(/\s+/g, ' ').trim();

  if (hasType(error, TOO_LARGE)) {
    return new BadMessageError(
      `${kafka} refused a message as too large: raise the topic's max.message.bytes`,
    );
  }
  if (hasType(error, SASL_REFUSED) || errors.some(({ name }) => name === 'KafkaJSSASLAuthenticationError')) {
    // kafkajs also reports a connection that broke during the exchange as a failed authentication.
    const isBroken = /Connection (error|closed|timeout)|Closed connection|Not connected|timed out/.test(
      reason,
    );
    if (!isBroken) return new UsageError(`${kafka} refused the SASL credentials: ${reason}`);
  }
  if (errors.some(({ code }) => TLS_REFUSED.test(String(code)))) {
    return new UsageError(`The TLS handshake with ${kafka} failed: ${reason}`);
  }
  if (hasType(error, REQUEST_REFUSED)) return new UsageError(`${kafka} refused a request: ${reason}`);
  const unreadable = errors.find((each) => each instanceof CodecError);
  if (unreadable) return new UsageError(`${kafka} holds records that cannot be read: ${unreadable.message}`);
  const hint = HUNG_UP.test(reason) ? ' (if it is up, check the TLS and SASL settings)' : '';
  return new OutageError(`Cannot reach ${kafka}: ${reason}${hint}`);
}
