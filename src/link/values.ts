import type { Entity } from '../../schemas/entity.js';
import type { EntityValue } from '../../schemas/value.js';
import type { PageRef } from '../../schemas/version.js';
import { pageBoundId, titledId } from '../core/local-ids.js';

export type NamedEntity = EntityValue & { label: string };

export function itemValue({ id, label, title }: Entity): NamedEntity {
  return { type: 'entity', id, label: label ?? title ?? id };
}

export function localValue(page: PageRef, name: string): NamedEntity {
  return { type: 'entity', id: pageBoundId(page, name), label: name };
}

export function titledValue({ source }: PageRef, title: string): NamedEntity {
  return { type: 'entity', id: titledId(source, title), label: bareTitle(title) };
}

/** "Tide (journal)" is called "Tide". */
export function bareTitle(title: string): string {
  const bracket = title.endsWith(')') ? title.lastIndexOf(' (') : -1;
  return bracket > 0 ? title.slice(0, bracket) : title;
}
