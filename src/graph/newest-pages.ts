import { pack, unpack } from '../../schemas/codec.js';
import { Prose } from '../../schemas/prose.js';
import { displaces, pageKey } from '../core/version.js';
import type { ParsedPage } from './page-steps.js';

export type Pages = AsyncIterable<ParsedPage> | Iterable<ParsedPage>;

/** Each page's newest revision. They are held packed until the last is known. */
export async function* newestPages(pages: Pages): AsyncGenerator<ParsedPage> {
  const newest = new Map<string, Omit<ParsedPage, 'prose'> & { packed?: Buffer }>();
  for await (const { page, version, prose } of pages) {
    const held = newest.get(pageKey(page));
    if (held && !displaces(version, held.version)) continue;
    newest.set(pageKey(page), { page, version, packed: prose && pack(prose) });
  }

  for (const { packed, ...page } of newest.values())
    yield { ...page, prose: packed && unpack(Prose, packed) };
}
