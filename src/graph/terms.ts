import type { EntityNode, LiteralNode } from '../../schemas/graph.js';
import { JULIAN, type EntityValue, type Value } from '../../schemas/value.js';
import { digest, valueKey } from '../core/identity.js';
import { PRECISION, timeLabel, timeParts } from '../core/time.js';
import { details } from './joins/entity-values.js';
import { entityWords } from './name-words.js';
import { storableId, storableOrNull, storableText } from './storable.js';

/** What a fact points at: its subject, its value or a qualifier's value. */
export type Term = { kind: 'Entity'; node: EntityNode } | { kind: 'Literal'; node: LiteralNode };
export type TermKind = Term['kind'];
export const TERM_KINDS = ['Entity', 'Literal'] as const;

export function entityNode({ id, label }: Omit<EntityValue, 'type'>): EntityNode {
  const [stored, full] = [storableId(id), storableText(id)];
  const name = storableOrNull(label);
  const alone = { name, kind: null, aliases: [], canonical: stored, joined: false };
  const words = entityWords({ label: name, aliases: [] });
  return { id: stored, label: name, ...alone, fullId: stored === full ? null : full, words };
}

function literalNode(value: Exclude<Value, EntityValue>): LiteralNode {
  // Filled in place: spreading it into another object takes longer than its hash.
  const node: LiteralNode = {
    id: digest(valueKey(value)),
    type: value.type,
    label: '',
    value: '',
    number: null,
    unit: null,
    time: null,
    precision: null,
    calendar: null,
    year: null,
  };
  return Object.assign(node, literalProperties(value));
}

function literalProperties(value: Exclude<Value, EntityValue>): Partial<LiteralNode> {
  switch (value.type) {
    case 'string':
      return { label: storableText(value.value), value: storableText(value.value) };
    case 'quantity': {
      const [amount, number] = [storableText(value.amount), Number(value.amount)];
      return {
        label: amount.replace(/^\+/, ''),
        value: amount,
        number: Number.isFinite(number) ? number : null,
        unit: storableText(value.unit),
      };
    }
    case 'time': {
      const { year } = timeParts(value);
      return {
        label: timeLabel(value),
        value: value.time,
        time: value.time,
        precision: value.precision,
        calendar: value.calendarmodel ? 'julian' : 'gregorian',
        year: Number.isSafeInteger(year) ? year : null,
      };
    }
  }
}

export function termOf(value: Value): Term {
  return value.type === 'entity'
    ? { kind: 'Entity', node: entityNode(value) }
    : { kind: 'Literal', node: literalNode(value) };
}

export function entityValue(node: EntityNode): EntityValue {
  const { id, fullId, label, canonical, joined } = node;
  return {
    type: 'entity',
    id: fullId ?? id,
    ...(label !== null && { label }),
    ...details({
      kind: node.kind ?? undefined,
      aliases: node.aliases,
      canonical: joined ? canonical : undefined,
    }),
  };
}

export function valueOf({ kind, node }: Term): Value {
  if (kind === 'Entity') return entityValue(node);
  switch (node.type) {
    case 'string':
      return { type: 'string', value: node.value };
    case 'quantity':
      return { type: 'quantity', amount: node.value, unit: node.unit ?? '1' };
    case 'time':
      return {
        type: 'time',
        time: node.value,
        precision: node.precision ?? PRECISION.day,
        ...(node.calendar === 'julian' && { calendarmodel: JULIAN }),
      };
  }
}
