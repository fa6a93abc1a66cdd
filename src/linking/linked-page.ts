import type { Entity } from '../../schemas/entity.js';
import type { EntityValue, Value } from '../../schemas/value.js';
import type { PageRef } from '../../schemas/version.js';
import type { Span } from '../text/span.js';

export interface Mention extends Span {
  value: Value;
}

export interface LinkedSentence {
  text: string;
  section: string;
  /** In order, and never overlapping. */
  mentions: Mention[];
}

export type NamedEntity = Required<EntityValue>;

export interface LinkedPage {
  /** Absent only where a plain text names nothing at all. */
  subject?: NamedEntity;
  /** Whether a sentence may speak of the subject without mentioning it: so in an article, but not in any text. */
  subjectImplied: boolean;
  sentences: LinkedSentence[];
  /** The items that the page mentions. */
  entities: Map<string, Entity>;
}

export function itemValue({ id, label, title }: Entity): NamedEntity {
  return { type: 'entity', id, label: label ?? title ?? id };
}

export function localValue({ source, pageId }: PageRef, name: string): NamedEntity {
  return { type: 'entity', id: `local:${source}:${pageId}:${name}`, label: name };
}

/** "Tide (journal)" is called "Tide". */
export function bareTitle(title: string): string {
  const bracket = title.endsWith(')') ? title.lastIndexOf(' (') : -1;
  return bracket > 0 ? title.slice(0, bracket) : title;
}
