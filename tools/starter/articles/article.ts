import type { Entity } from '../../../schemas/entity.js';
import type { Sentence } from '../../../schemas/prose.js';
import type { Revision } from '../../../schemas/revision.js';
import { INSTANCE_OF } from '../../../src/core/classes.js';
import { lookUpLinks } from '../../../src/link/lookup.js';
import type { KnowledgeBase } from '../../../src/core/ports/knowledge-base.js';
import { readProse } from '../../../src/parse/prose.js';

/** A page, with what the knowledge base says of it. */
export interface Article {
  title: string;
  sentences: Sentence[];
  subject: Entity;
  /** Its subject's, but for its types. */
  statements: Entity['statements'];
  /** By title. */
  linked: Map<string, Entity>;
  /** The items that its statements and their qualifiers name, by id. */
  values: Map<string, Entity>;
}

/** A page whose item has only types is not read. */
export async function articleOf(revision: Revision, kb: KnowledgeBase): Promise<Article | undefined> {
  const title = revision.title ?? '';
  const subject = (await lookUpLinks(kb, new Set([title]))).get(title);
  const statements = subject?.statements.filter(({ property }) => property !== INSTANCE_OF);
  if (!subject || !statements?.length) return undefined;
  const { sentences } = readProse(revision);
  const titles = sentences.flatMap(({ links }) => links.flatMap((link) => link.title ?? []));
  const ids = statements
    .flatMap((statement) => [statement, ...statement.qualifiers])
    .flatMap(({ value }) => (value.type === 'entity' ? value.id : []));
  const [linked, values] = [await lookUpLinks(kb, new Set(titles)), await kb.entities(new Set(ids))];
  return { title, sentences, subject, statements, linked, values };
}
