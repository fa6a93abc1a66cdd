import { onDemand } from '../core/on-demand.js';
import { BadMessageError } from '../core/ports/errors.js';
import type { Metadata } from './paragraph.js';

const yaml = onDemand<typeof import('yaml')>('yaml');

export const MAX_FRONT_MATTER = 64 * 1024;

/** A rule at the top of a page looks the same, but no field follows it. A comment looks like a heading, and tells nothing. */
const OPENING = /^\s*(---|\+\+\+)[ \t]*\n(?=(?:\s*#.*\n){0,50}\s*["']?[\w-]+(?: [\w-]+){0,2}["']?[ \t]*[:=])/;
const CLOSING = /^(?:---|\+\+\+|\.\.\.)[ \t]*$/m;

/** Each field is read alone, so that a slip in another costs nothing. TOML's plain fields read as YAML's do. */
function field(block: string, names: string[]): string | undefined {
  for (const name of names) {
    const written = new RegExp(`^["']?${name}["']?[ \\t]*[:=](.*(?:\\n[ \\t].*){0,20})`, 'im').exec(
      block,
    )?.[1];
    if (!written) continue;
    const parsed = yaml().parseDocument(`value: ${written.slice(0, 4096)}`, { schema: 'failsafe' });
    // People write `title: Halm: a history`, which YAML forbids.
    const value = parsed.errors.length ? written : parsed.get('value');
    if (typeof value === 'string' && value.trim()) return value.trim();
  }
  return undefined;
}

/** Parts a Markdown text, whose lines end in LF, from the YAML or TOML at its top. */
export function splitFrontMatter(text: string): Metadata & { body: string } {
  const opening = OPENING.exec(text);
  const rest = text.slice(opening?.[0].length);
  const closing = opening && CLOSING.exec(rest);
  if (!closing) return { body: text };
  if (closing.index > MAX_FRONT_MATTER)
    throw new BadMessageError('the front matter is over the limit of 64 KiB: end it with a line of ---');
  const block = rest.slice(0, closing.index);
  return {
    title: field(block, ['title']),
    url: field(block, ['url']),
    date: field(block, ['date', 'pubDate', 'publishDate']),
    body: rest.slice(closing.index + closing[0].length),
  };
}

export function hasFrontMatter(text: string): boolean {
  const opening = OPENING.exec(text);
  return opening !== null && CLOSING.test(text.slice(opening[0].length, MAX_FRONT_MATTER));
}
