import type { Entity } from '../../schemas/entity.js';
import { en } from '../../src/lang/en/index.js';
import { link } from '../../src/link/things.js';
import { groupsOf } from '../../src/graph/page-steps.js';
import { encoded } from './documents.js';
import { knowledgeBase } from './pages.js';

/** A document from sentences that are marked as `encoded` takes them. A title makes it an article on the item of that title. */
export function linked(sentences: string[], items: Entity[], title?: string) {
  return link(encoded(sentences, [], title), knowledgeBase(items), en);
}

export async function labelled(sentences: string[], items: Entity[], title?: string) {
  return (await groupsOf(await linked(sentences, items, title), knowledgeBase(items)))!;
}
