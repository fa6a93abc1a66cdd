import { hash } from 'node:crypto';
import type { Qualifier, Value } from '../../schemas/value.js';

/** 128 bits of SHA-256, in hex. */
export function digest(content: string | Uint8Array): string {
  return hash('sha256', content).slice(0, 32);
}

/** What makes a value itself: no label is part of it. */
export function valueKey(value: Value): string {
  switch (value.type) {
    case 'entity':
      return value.id;
    case 'time':
      return `time:${value.time}/${value.precision}${value.calendarmodel ? '/J' : ''}`;
    case 'quantity':
      return `quantity:${value.amount}/${value.unit}`;
    case 'string':
      return `string:${value.value}`;
  }
}

/** Qualifiers are sorted by this key wherever a fact lists them. */
export function qualifierKey({ property, value }: Qualifier): string {
  return `${property} ${valueKey(value)}`;
}

export function factId(subject: string, property: string, value: Value, qualifiers: Qualifier[]): string {
  return digest(JSON.stringify([subject, property, valueKey(value), qualifiers.map(qualifierKey).sort()]));
}

export function isLocal(entityId: string): boolean {
  return entityId.startsWith('local:');
}
