import type { z } from 'zod';

export const FACT_BY_ID = 'MATCH (f:Fact {id: $id})';

export function names({ shape }: z.ZodObject): string[] {
  return Object.keys(shape);
}

/** `n.a AS a, n.b AS b` */
export function columns(variable: string, properties: string[]): string {
  return properties.map((name) => `${variable}.${name} AS ${name}`).join(', ');
}

/** `{a: $a, b: $b}` */
export function propertyMap(properties: string[]): string {
  return `{${properties.map((name) => `${name}: $${name}`).join(', ')}}`;
}

/** `n.a = $a, n.b = $b` */
export function assignments(variable: string, properties: readonly string[]): string {
  return properties.map((name) => `${variable}.${name} = $${name}`).join(', ');
}

export function parameterNames(cypher: string): string[] {
  return [...new Set(cypher.match(/(?<=\$)\w+/g))];
}
