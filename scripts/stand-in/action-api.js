import { apiError, html, json } from './replies.js';

const GENERAL_PARAMETERS = ['action', 'format', 'formatversion', 'maxlag', 'utf8', 'origin'];

export class ApiError extends Error {
  constructor(code, info, details = {}) {
    super(info);
    this.fields = { code, info, ...details };
  }
}

/** One request's parameters, read by MediaWiki's rules, and the warnings that reading them gave. */
class Parameters {
  warnings = {};
  #values;
  #unread;

  constructor(values, limits) {
    this.#values = values;
    this.#unread = new Set(Object.keys(values).filter((name) => !GENERAL_PARAMETERS.includes(name)));
    this.limits = limits;
  }

  raw(name) {
    this.#unread.delete(name);
    return this.#values[name];
  }

  get(name) {
    return this.raw(name)?.normalize('NFC');
  }

  /** A flag is on whatever its value, even `0` or `false`. */
  has(name) {
    return this.raw(name) !== undefined;
  }

  required(name) {
    if (!this.get(name)) throw new ApiError('missingparam', `The "${name}" parameter must be set.`);
    return this.get(name);
  }

  list(name, byDefault = '') {
    const text = this.raw(name) ?? byDefault;
    const values = text.startsWith('\x1f') ? text.slice(1).split('\x1f') : text ? text.split('|') : [];
    const limit = this.limits.values;
    if (values.length > limit) {
      const info = `Too many values supplied for parameter "${name}". The limit is ${limit}.`;
      throw new ApiError('toomanyvalues', info, { limit, lowlimit: limit, highlimit: 500 });
    }
    return [...new Set(values)];
  }

  integers(name) {
    return this.list(name).map((text) => integer(name, text));
  }

  /** An unknown value of a list is dropped with only a warning. */
  choices(module, name, known, byDefault) {
    const values = this.list(name, byDefault);
    const unknown = values.filter((value) => !known.includes(value));
    if (unknown.length > 0)
      this.warn(module, `Unrecognized value for parameter "${name}": ${unknown.join(', ')}`);
    return values.filter((value) => known.includes(value));
  }

  choice(name, known) {
    const value = this.get(name) ?? known[0];
    if (known.includes(value)) return value;
    throw new ApiError('badvalue', `Unrecognized value for parameter "${name}": ${value}.`);
  }

  limit(module, name, { byDefault = 10, max = this.limits.listItems } = {}) {
    const text = this.get(name);
    if (text === 'max') {
      this.maxima = { ...this.maxima, [module]: max };
      return max;
    }
    const value = text === undefined ? Math.min(byDefault, max) : integer(name, text);
    if (value >= 1 && value <= max) return value;
    this.warn(module, `The value "${value}" for parameter "${name}" must be between 1 and ${max}.`);
    return Math.min(Math.max(value, 1), max);
  }

  warn(module, text) {
    const earlier = this.warnings[module]?.warnings;
    this.warnings[module] = { warnings: earlier ? `${earlier}\n${text}` : text };
  }

  /** Counts `value` against the size of the result. False, with a warning, if it does not fit. */
  fits(value) {
    const { resultBytes } = this.limits;
    const size = (this.size ?? 0) + sizeOf(value);
    if (size <= resultBytes) return Boolean((this.size = size));
    const limit = `${resultBytes.toLocaleString('en')} bytes`;
    this.warnings.result = {
      warnings: `This result was truncated because it would otherwise be larger than the limit of ${limit}.`,
    };
    return false;
  }

  /** Parameters that a continued request repeats for a module that has finished. */
  ignore(prefix) {
    for (const name of this.#unread) if (name.startsWith(prefix)) this.#unread.delete(name);
  }

  warnOfUnread() {
    const names = [...this.#unread];
    if (names.length > 0)
      this.warn('main', `Unrecognized parameter${names[1] ? 's' : ''}: ${names.join(', ')}.`);
  }
}

/** Answers a call with one of `actions`, each a function from the parameters to the result. */
export function answer(actions, { service, params: values }, { limits, log }) {
  if (values.format !== 'json') return html('MediaWiki API result', 200);
  const params = new Parameters(values, limits);
  const warnings = () => (Object.keys(params.warnings).length > 0 ? params.warnings : undefined);
  try {
    const result = actions[params.choice('action', Object.keys(actions))](params);
    params.warnOfUnread();
    return json({ warnings: warnings(), ...result, limits: params.maxima });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.fields.code === 'toomanyvalues') log.violation('too-many-values', service, error.message);
    return apiError(error.fields, { warnings: warnings() });
  }
}

function integer(name, text) {
  if (/^[-+]?\d+$/.test(text)) return Number(text);
  throw new ApiError('badinteger', `Invalid value "${text}" for integer parameter "${name}".`);
}

/** MediaWiki counts the values, and neither the keys nor the punctuation. */
function sizeOf(value) {
  if (typeof value !== 'object') return value === undefined ? 0 : Buffer.byteLength(String(value));
  return Object.values(value ?? {}).reduce((sum, part) => sum + sizeOf(part), 0);
}
