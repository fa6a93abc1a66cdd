import { unpack } from '../../schemas/codec.js';
import type { PageNode } from '../../schemas/graph.js';
import { Prose } from '../../schemas/prose.js';
import type { PageRef } from '../../schemas/version.js';
import { isRemoval, pageKey } from '../core/version.js';
import type { PageHead, PageWrite, StoredPage } from '../core/ports/graph.js';
import { storableId, storableOrNull, storableText } from './storable.js';

export const NO_PROSE: Prose = { v: 1, format: 'text', sentences: [] };

export const pageNodeId = (page: PageRef): string => storableId(pageKey(page));

export function pageNode({ page, version, prose }: PageWrite, generation: number): PageNode {
  // A title, and the URL made from it, may be the very name that was suppressed.
  const { title, url } = version.kind === 'suppress' ? { title: undefined, url: undefined } : page;
  return {
    id: pageNodeId(page),
    source: storableText(page.source),
    pageId: storableText(page.pageId),
    title: storableOrNull(title),
    url: storableOrNull(url),
    timestamp: version.timestamp,
    revisionId: storableText(version.revisionId),
    kind: version.kind,
    epoch: version.epoch,
    arrival: version.arrival ?? null,
    snapshot: version.snapshot ?? null,
    deleted: isRemoval(version),
    otherLanguage: prose?.unread?.language ?? null,
    generation,
  };
}

/** The prose to store: none for a removed page, and some for any other, or `refresh` could never finish with it. */
export function proseOf({ version, prose = NO_PROSE }: PageWrite): Prose | undefined {
  return isRemoval(version) ? undefined : prose;
}

export function pageHead(node: PageNode): PageHead {
  const { source, pageId, title, url, timestamp, revisionId, kind, epoch, arrival, snapshot } = node;
  return {
    page: { source, pageId, ...(title !== null && { title }), ...(url !== null && { url }) },
    version: {
      timestamp,
      revisionId,
      kind,
      epoch,
      ...(arrival && { arrival }),
      ...(snapshot && { snapshot }),
    },
  };
}

export function storedPage(node: PageNode, packed: Uint8Array): StoredPage {
  return { ...pageHead(node), prose: unpack(Prose, packed) };
}
