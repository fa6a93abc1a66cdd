import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { inRepository } from '../workspace.js';
import { code, table } from './markdown.js';

type Json = z.core.JSONSchema.JSONSchema;

/** The doc comments of a constant in `schemas/`, by field. Its own is under the empty name. */
export function commentsOf(file: string, name: string): Record<string, string> {
  const declarations = readFileSync(inRepository('schemas', `${file}.ts`), 'utf8').split('\n\n');
  const source = declarations.find((text) => new RegExp(`const ${name}\\b`).test(text)) ?? '';
  const comments = source.matchAll(/\/\*\*(.*?)\*\/\s+(?:export|'?([\w-]+))/gs);
  return Object.fromEntries(
    [...comments].map(([, text = '', field = '']) => [field, text.replace(/\s+(\* )?/g, ' ').trim()]),
  );
}

/** Objects within objects are given by the names of their fields. */
function typeOf(schema: Json): string {
  const { anyOf = schema.oneOf, items, properties, maxLength } = schema;
  if (anyOf) return anyOf.map(typeOf).join(' or ');
  if (schema.enum || 'const' in schema) return (schema.enum ?? [schema.const]).map(code).join(', ');
  if (items) return `list of ${typeOf(items as Json)}`;
  if (!properties)
    return `${schema.format ?? String(schema.type)}${maxLength ? ` of up to ${maxLength} characters` : ''}`;
  const fields = Object.entries(properties).map(([name, field]) =>
    typeof field === 'object' && name === 'type' && field.const ? `type: "${field.const}"` : name,
  );
  return code(`{${fields.join(', ')}}`);
}

/** `schema` is the constant `name` of that file in `schemas/`. */
export function describeRecord(file: string, name: string, schema: z.ZodObject, title = name): string[] {
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: 'input' });
  const comments = commentsOf(file, name);
  const rows = (Object.entries(properties) as [string, Json][]).map(([field, type]) => {
    const absence = type.default ? `, by default ${code(type.default)}` : ', optional';
    return [code(field), typeOf(type) + (required.includes(field) ? '' : absence), comments[field] ?? ''];
  });
  return [`### ${title}`, comments[''] ?? [], table(['Field', 'Type', 'Notes'], rows)].flat();
}
