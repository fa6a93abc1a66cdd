import { difference } from 'es-toolkit/array/difference';
import { Kind } from '../../schemas/encoder.js';
import type { PageFact } from '../../schemas/fact.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { Document } from '../core/document.js';
import { decodePage } from './decode-page.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';

/** A program's own extractor may name properties that the model lacks. They then relate things of any kind. */
function covering(spec: ModelSpec, { candidates }: Document): ModelSpec {
  const unknown = (ids: string[], known: { id: string }[]): { id: string; label: string; value: Kind[] }[] =>
    difference(
      [...new Set(ids)],
      known.map(({ id }) => id),
    ).map((id) => ({ id, label: id, value: Kind.options }));
  const properties = unknown(
    candidates.map(({ property }) => property),
    spec.properties,
  ).map((one) => ({ ...one, subject: Kind.options, singleValued: false, taught: [], roles: [] }));
  const roles = unknown(
    candidates.flatMap(({ roles }) => roles.map(({ role }) => role)),
    spec.roles,
  ).map((one) => ({ ...one, isString: false }));
  return { ...spec, properties: [...spec.properties, ...properties], roles: [...spec.roles, ...roles] };
}

/** A document's facts. If `properties` are given, those of others are left out. */
export async function findFacts(
  document: Document,
  spec: ModelSpec,
  kb: KnowledgeBase,
  properties?: readonly string[],
): Promise<PageFact[]> {
  const { facts } = await decodePage(document, covering(spec, document), kb);
  return facts.filter(({ property }) => properties?.includes(property) ?? true);
}
