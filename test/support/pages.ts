import type { Entity, Statement } from '../../schemas/entity.js';
import type { Value } from '../../schemas/value.js';
import { timeValue } from '../../src/core/time.js';
import { parsePage } from '../../src/graph/page-steps.js';
import {
  EMPTY_KNOWLEDGE_BASE,
  type KnowledgeBase,
  type NameIndex,
} from '../../src/core/ports/knowledge-base.js';
import { parseRevision } from '../../src/parse/revision.js';

export const ref = (id: string): Value => ({ type: 'entity', id });
export const year = (year: number) => timeValue({ year, month: 0, day: 0 }, 9);
export const day = (year: number, month: number, day: number) => timeValue({ year, month, day }, 11);

export function statement(property: string, value: Value, qualifiers: Record<string, Value> = {}): Statement {
  return {
    property,
    value,
    qualifiers: Object.entries(qualifiers).map(([property, value]) => ({ property, value })),
  };
}

export function item(id: string, title: string, more: Partial<Entity> = {}): Entity {
  return { id, title, label: title.replace(/ \(.*/, ''), aliases: [], statements: [], ...more };
}

export function knowledgeBase(items: Entity[]): KnowledgeBase {
  const answer = <T>(keys: Iterable<string>, find: (key: string) => T | undefined) =>
    new Map([...keys].flatMap((key) => (find(key) === undefined ? [] : [[key, find(key)!] as const])));
  const called = (name: string) => items.filter(({ label, aliases }) => [label, ...aliases].includes(name));
  const entities: KnowledgeBase['entities'] = async (ids) =>
    answer(ids, (id) => items.find((item) => item.id === id));
  const offline: NameIndex = {
    itemsByTitle: async (titles) => answer(titles, (title) => items.find((item) => item.title === title)?.id),
    itemsByName: async (names) =>
      answer(names, (name) => (called(name).length ? called(name).map(({ id }) => id) : undefined)),
  };
  return { ...EMPTY_KNOWLEDGE_BASE, ...offline, offline, entities, subjects: entities };
}

/** A revision, parsed. All but its text may be left out. */
export function parsed(fields: Record<string, unknown>) {
  const revision = { source: 'test', pageId: 1, timestamp: '2024-01-01', ...fields };
  return parsePage(parseRevision(JSON.stringify(revision)));
}
