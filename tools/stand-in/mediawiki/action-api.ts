import { clamp, isPrimitive, partition, sumBy, uniq } from 'es-toolkit';
import type { Limits } from '../gateway/limits.js';
import type { Call, RequestLog } from '../gateway/log.js';
import { apiError, html } from '../gateway/replies.js';

const GENERAL_PARAMETERS = ['action', 'format', 'formatversion', 'maxlag', 'utf8', 'origin'];

export type Actions = Record<string, (params: Params) => object>;

export class ApiRefusal extends Error {
  constructor(
    readonly code: string,
    info: string,
    readonly details?: object,
  ) {
    super(info);
  }
}

/** One request's parameters, read by MediaWiki's rules, and what reading them adds to the reply. */
export class Params {
  warnings?: Record<string, { warnings: string }>;
  /** What `max` stood for, by module. */
  maxima?: Record<string, number>;
  readonly #unread: Set<string>;
  #resultBytes = 0;

  constructor(
    private readonly values: Call['params'],
    readonly limits: Limits,
  ) {
    this.#unread = new Set(Object.keys(values).filter((name) => !GENERAL_PARAMETERS.includes(name)));
  }

  get(name: string): string | undefined {
    this.#unread.delete(name);
    return this.values[name]?.normalize('NFC');
  }

  /** A flag is on whatever its value, even `0` or `false`. */
  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  required(name: string): string {
    const value = this.get(name);
    if (!value) throw new ApiRefusal('missingparam', `The "${name}" parameter must be set.`);
    return value;
  }

  /** The values are not normalised. */
  list(name: string, byDefault = ''): string[] {
    this.#unread.delete(name);
    const text = this.values[name] ?? byDefault;
    const values = text.startsWith('\x1f') ? text.slice(1).split('\x1f') : text ? text.split('|') : [];
    const limit = this.limits.values;
    if (values.length <= limit) return uniq(values);
    const info = `Too many values supplied for parameter "${name}". The limit is ${limit}.`;
    throw new ApiRefusal('toomanyvalues', info, { limit, lowlimit: limit, highlimit: 500 });
  }

  integers(name: string): number[] {
    return this.list(name).map((text) => integer(name, text));
  }

  /** An unknown value of a list is dropped with only a warning. */
  choices(module: string, name: string, known: string[], byDefault?: string): string[] {
    const [values, unknown] = partition(this.list(name, byDefault), (value) => known.includes(value));
    if (unknown.length > 0)
      this.warn(module, `Unrecognized value for parameter "${name}": ${unknown.join(', ')}`);
    return values;
  }

  /** By default the first. */
  choice(name: string, known: string[]): string {
    const value = this.get(name) ?? known[0];
    if (value && known.includes(value)) return value;
    throw new ApiRefusal('badvalue', `Unrecognized value for parameter "${name}": ${value}.`);
  }

  limit(module: string, name: string, { byDefault = 10, max = this.limits.listItems } = {}): number {
    const text = this.get(name);
    if (text === 'max') return ((this.maxima ??= {})[module] = max);
    const value = text === undefined ? Math.min(byDefault, max) : integer(name, text);
    if (value < 1 || value > max)
      this.warn(module, `The value "${value}" for parameter "${name}" must be between 1 and ${max}.`);
    return clamp(value, 1, max);
  }

  continuation(name: string, form: RegExp): string | undefined {
    const value = this.get(name);
    if (value === undefined || form.test(value)) return value;
    throw new ApiRefusal(
      'badcontinue',
      'Invalid continue param. Pass the value that the previous query returned.',
    );
  }

  warn(module: string, text: string): void {
    const earlier = this.warnings?.[module]?.warnings.split('\n') ?? [];
    (this.warnings ??= {})[module] = { warnings: uniq([...earlier, text]).join('\n') };
  }

  /** Counts `value` against the size of the result. False, with a warning, if it does not fit. */
  fits(value: object): boolean {
    const [size, most] = [this.#resultBytes + sizeOf(value), this.limits.resultBytes];
    if (size <= most) this.#resultBytes = size;
    else this.warn('result', `This result was truncated because it would be larger than ${most} bytes.`);
    return size <= most;
  }

  /** Parameters that a continued request repeats for a module that has finished. */
  ignore(prefix: string): void {
    for (const name of this.#unread) if (name.startsWith(prefix)) this.#unread.delete(name);
  }

  warnOfUnread(): void {
    if (this.#unread.size > 0) this.warn('main', `Unrecognized parameters: ${[...this.#unread].join(', ')}.`);
  }
}

export function answer(actions: Actions, call: Call, limits: Limits, log: RequestLog): Response {
  if (call.params.format !== 'json') return html('MediaWiki API result', 200);
  const params = new Params(call.params, limits);
  try {
    const result = actions[params.choice('action', Object.keys(actions))]?.(params);
    params.warnOfUnread();
    return Response.json({ warnings: params.warnings, ...result, limits: params.maxima });
  } catch (error) {
    if (!(error instanceof ApiRefusal)) throw error;
    const { code, message: info, details } = error;
    if (code === 'toomanyvalues') log.violation('too-many-values', call.service, info);
    return apiError({ code, info, ...details }, { warnings: params.warnings });
  }
}

function integer(name: string, text: string): number {
  if (/^[-+]?\d+$/.test(text)) return Number(text);
  throw new ApiRefusal('badinteger', `Invalid value "${text}" for integer parameter "${name}".`);
}

/** MediaWiki counts the values, and neither the keys nor the punctuation. */
const sizeOf = (value: unknown): number =>
  isPrimitive(value) ? Buffer.byteLength(String(value ?? '')) : sumBy(Object.values(value), sizeOf);
