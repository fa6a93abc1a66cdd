import type { Entity } from '../../schemas/entity.js';
import type { ModelFiles } from '../../schemas/model.js';
import type { Document } from '../../src/core/document.js';
import { valueKey } from '../../src/core/identity.js';
import { readPage } from '../../src/graph/page-steps.js';
import { knowledgeBase, parsed } from './pages.js';
import { toyReader } from './toy-encoder.js';

/** A revision's fields, read by the toy encoder and linked to these items. */
export async function readToy(fields: Record<string, unknown>, items: Entity[] = [], reader = toyReader()) {
  return readPage(parsed(fields), {} as ModelFiles, { reader, kb: knowledgeBase(items) });
}

const keyOf = ({ things }: Document, mention) =>
  things.has(mention) ? valueKey(things.get(mention)!.value).replace(/^local:test:\w+:/, '') : '?';

/** Each as `words=value`, where a local name stands for itself. */
export const mentionsOf = (document: Document) =>
  document.mentions.map((mention) => `${mention.text}=${keyOf(document, mention)}`);

export const triplesOf = (document: Document) =>
  document.candidates.map(
    ({ subject, property, value }) => `${keyOf(document, subject)} ${property} ${keyOf(document, value)}`,
  );
