import type { Revision } from '../../schemas/revision.js';
import { isRemoval } from '../core/version.js';
import { lookUpLinks } from '../link/lookup.js';
import { BadMessageError } from '../core/ports/errors.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import { readProse } from '../parse/prose.js';

function linkTitles(revision: Revision): string[] {
  try {
    return readProse(revision).sentences.flatMap(({ links }) => links.flatMap(({ title }) => title ?? []));
  } catch (error) {
    // The builder will set it aside, with its reason.
    if (error instanceof BadMessageError) return [];
    throw error;
  }
}

/** Looks up the links of many pages in full requests, so that a builder, which reads one page, finds them cached. */
export async function prefetchLinks(revisions: Revision[], kb: KnowledgeBase): Promise<void> {
  await lookUpLinks(kb, new Set(revisions.filter((revision) => !isRemoval(revision)).flatMap(linkTitles)));
}
