import type { EntityKind } from '../../schemas/value.js';
import type { PageRef } from '../../schemas/version.js';

/** A name that means one thing throughout its source. `born` is a date as a literal's label has it. */
export function sharedId(source: string, kind: EntityKind, name: string, born?: string): string {
  return `local:${source}:${kind}:${name}${born ? `:${born}` : ''}`;
}

/** What a wiki's page is about, where it has no item. */
export const titledId = (source: string, title: string): string => `local:${source}:title:${title}`;

/** A name that holds only within its page, as every name did in format 1. */
export const pageBoundId = ({ source, pageId }: PageRef, name: string): string =>
  `local:${source}:${pageId}:${name}`;

/** What an id says beside its name. Nothing if it is an item's, or holds only within a page. */
export function partsOfId(
  id: string,
  source: string,
  kind: EntityKind,
  name: string,
): { title?: string; born?: string } | undefined {
  const [titled, shared] = [titledId(source, ''), sharedId(source, kind, name)];
  if (id.startsWith(titled)) return { title: id.slice(titled.length) };
  if (id.startsWith(`${shared}:`)) return { born: id.slice(shared.length + 1) };
  return id === shared ? {} : undefined;
}
