import { pack, unpack } from '../../schemas/codec.js';
import type { PageNode, ProseNode } from '../../schemas/graph.js';
import { Prose } from '../../schemas/prose.js';
import { digest } from '../facts/identity.js';
import { isRemoval, pageKey } from '../facts/version.js';
import type { PageWrite, StoredPage } from '../ports/graph.js';
import { storableId, storableOrNull, storableText } from './storable.js';

const NO_PROSE: Prose = { v: 1, format: 'text', sentences: [] };

export function pageNode({ page, version }: PageWrite): PageNode {
  // A title, and the URL made from it, may be the very name that was suppressed.
  const { title, url } = version.kind === 'suppress' ? { title: undefined, url: undefined } : page;
  return {
    id: storableId(pageKey(page)),
    source: storableText(page.source),
    pageId: storableText(page.pageId),
    title: storableOrNull(title),
    url: storableOrNull(url),
    timestamp: version.timestamp,
    revisionId: storableText(version.revisionId),
    kind: version.kind,
    epoch: version.epoch,
    deleted: isRemoval(version),
  };
}

/** Undefined where the stored prose is the same, as on every write of a refresh. */
export function changedProse(id: string, prose = NO_PROSE, storedDigest?: string): ProseNode | undefined {
  const hash = digest(JSON.stringify(prose));
  // Base64, because LadybugDB's binding takes no bytes as a parameter.
  return hash === storedDigest ? undefined : { id, digest: hash, packed: pack(prose).toString('base64') };
}

export function storedPage(node: PageNode, packed: string): StoredPage {
  const { source, pageId, title, url, timestamp, revisionId, kind, epoch } = node;
  return {
    page: { source, pageId, ...(title !== null && { title }), ...(url !== null && { url }) },
    version: { timestamp, revisionId, kind, epoch },
    prose: unpack(Prose, Buffer.from(packed, 'base64')),
  };
}
