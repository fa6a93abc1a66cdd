import type { PageFact } from '../../schemas/fact.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { Document } from '../core/document.js';
import { decodePage } from './decode-page.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';

/** A document's facts. If `properties` are given, those of others are left out. */
export async function findFacts(
  document: Document,
  spec: ModelSpec,
  kb: KnowledgeBase,
  properties?: readonly string[],
): Promise<PageFact[]> {
  const { facts } = await decodePage(document, spec, kb);
  return facts.filter(({ property }) => properties?.includes(property) ?? true);
}
