import type { z } from 'zod';
import { DirectEdge, EDGES, type NodeLabel } from '../../schemas/graph.js';
import type { TermKind } from '../../src/graph/terms.js';
import { names } from './fragments.js';

/** The edges of one type between two labels. */
export interface Link {
  type: string;
  from: NodeLabel;
  to: NodeLabel;
  properties: z.ZodObject | undefined;
  /** What tells them apart, where they change by themselves and not only with their nodes. */
  key: string[];
}

/** The ids of its ends, and its properties. */
export interface Edge {
  from: string;
  to: string;
  [property: string]: unknown;
}

const KEYS: Record<string, string[]> = {
  QUALIFIER: ['from', 'property'],
  RELATED: ['factId'],
  SAME_AS: ['id'],
};

export const LINKS: Link[] = Object.entries(EDGES).flatMap(([type, { from, to, properties }]) =>
  to.map((label) => ({ type, from, to: label, properties, key: KEYS[type] ?? [] })),
);

const linkOf = (type: string, to: NodeLabel): Link =>
  LINKS.find((link) => link.type === type && link.to === to)!;
const toTerms = (type: string): Record<TermKind, Link> => ({
  Entity: linkOf(type, 'Entity'),
  Literal: linkOf(type, 'Literal'),
});

export const SUBJECT = linkOf('SUBJECT', 'Entity');
export const VALUE = toTerms('VALUE');
export const QUALIFIER = toTerms('QUALIFIER');
export const SUPPORTS = linkOf('SUPPORTS', 'Fact');
export const ON_PAGE = linkOf('ON_PAGE', 'Page');
export const RELATED = linkOf('RELATED', 'Entity');
export const SAME_AS = linkOf('SAME_AS', 'Entity');

/** Those by which a fact points at a term. */
export const TERM_LINKS: Record<TermKind, Link[]> = {
  Entity: [SUBJECT, VALUE.Entity, QUALIFIER.Entity],
  Literal: [VALUE.Literal, QUALIFIER.Literal],
};

export function directLink(type: string): Link {
  return { type, from: 'Entity', to: 'Entity', properties: DirectEdge, key: ['id'] };
}

export const propertiesOf = ({ properties }: Link): string[] => (properties ? names(properties) : []);

/** `(a)-[r]->(b)`, with its type and labels, and with the `$id` of one end if that is given. */
export function edgePattern({ type, from, to }: Link, given?: 'from' | 'to'): string {
  const id = (end: string): string => (end === given ? ' {id: $id}' : '');
  return `(a:${from}${id('from')})-[r:\`${type}\`]->(b:${to}${id('to')})`;
}

/** A field of an `Edge`, in that pattern. */
export function edgeField(name: string): string {
  return { from: 'a.id', to: 'b.id' }[name] ?? `r.${name}`;
}

/** That pattern, from the node `$from`. */
const fromEnd = (link: Link): string => edgePattern(link, 'from').replace('$id', '$from');

/** Matches the edge `r` that starts at `$from` and has the key that the parameters give. */
export function byKey(link: Link): string {
  const same = link.key.flatMap((name) => (name === 'from' ? [] : `r.${name} = $${name}`));
  return `MATCH ${fromEnd(link)} WHERE ${same.join(' AND ')}`;
}
