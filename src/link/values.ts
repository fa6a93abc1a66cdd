import type { Entity } from '../../schemas/entity.js';
import type { EntityValue } from '../../schemas/value.js';
import type { PageRef } from '../../schemas/version.js';

export type NamedEntity = EntityValue & { label: string };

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
