import type { Entity } from '../../schemas/entity.js';
import type { EntityValue, Value } from '../../schemas/value.js';
import type { PageRef } from '../../schemas/version.js';
import { valueKey } from '../facts/identity.js';
import type { Span } from '../text/span.js';

export interface Mention extends Span {
  value: Value;
}

export interface LinkedSentence {
  text: string;
  section: string;
  incomplete?: true;
  /** In order, and never overlapping. */
  mentions: Mention[];
}

export type NamedEntity = Required<EntityValue>;

/** One of the things that a text with no stated subject speaks of, and the text as if it were a page on that alone. */
export interface Topic {
  subject: NamedEntity;
  /** Their pronouns are resolved without the subject's own statements, which must not reach the model. */
  sentences: LinkedSentence[];
  /** For each of them, the keys of the values that its statements show to be said of someone else. */
  misread: string[][];
}

export interface LinkedPage {
  /** The stated subject, or else the first topic, if there is one. */
  subject?: NamedEntity;
  /** Whether a sentence may speak of the subject without mentioning it: so in an article, but not in any text. */
  subjectImplied: boolean;
  sentences: LinkedSentence[];
  /** The items that the page mentions. */
  entities: Map<string, Entity>;
  /** Present where no subject is stated. */
  topics?: Topic[];
}

export function isSameEntity({ id, label }: EntityValue, other: EntityValue | undefined): boolean {
  return id === other?.id && label === other.label;
}

export function isSameMention({ start, end, value }: Mention, other: Mention): boolean {
  if (start !== other.start || end !== other.end) return false;
  if (value.type !== 'entity' || other.value.type !== 'entity')
    return valueKey(value) === valueKey(other.value);
  return isSameEntity(value, other.value);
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
