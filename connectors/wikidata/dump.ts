import type { Entity } from '../../schemas/entity.js';
import { UsageError } from '../../src/core/ports/errors.js';
import { readLines } from '../files/lines.js';
import { entityFromJson, isEntityJson } from './entity-json.js';

/** Wikidata's largest entities come to about a tenth of this. */
const MAX_ENTITY_BYTES = 64 * 1024 * 1024;

const FORM = 'a Wikidata JSON dump has one entity a line, as `jq -c` writes them';

/** The JSON of a line's entities, without the brackets and commas of the array that the whole dump may be. */
function parseLine(text: string): unknown[] | undefined {
  try {
    return JSON.parse(
      `[${text
        .trim()
        .replace(/^[[,]/, '')
        .replace(/[\],]$/, '')}]`,
    ) as unknown[];
  } catch {
    return undefined;
  }
}

/**
 * Streams the items and properties of a dump, in array form or as JSON lines. A bad line throws `UsageError`, and so
 * does an array that never ends: every item after the cut would pass for one that Wikidata lacks.
 */
export async function* readDump(path: string, site: string): AsyncGenerator<Entity> {
  let [lastLine, isInArray] = [0, false];
  const cutShort = (): UsageError =>
    new UsageError(
      `${path} is cut short after line ${lastLine}, as its array has no closing "]": download it again. ` +
        'If you meant to take only the start of a dump, add a last line of "]"',
    );
  for await (const { number, text, truncated, garbled } of readLines(path, MAX_ENTITY_BYTES)) {
    const refusal = (reason: string): UsageError => new UsageError(`${path}:${number}: ${reason}; ${FORM}`);
    if (truncated) throw refusal(`the line is over ${MAX_ENTITY_BYTES} bytes`);
    if (garbled)
      throw new UsageError(
        `${path} is not UTF-8 text at line ${number}: give a .json, .gz or .bz2 dump in UTF-8`,
      );
    const values = parseLine(text);
    if (!values) throw refusal('the line is not complete JSON');
    if (!values.every(isEntityJson))
      throw refusal('the line is no entity, as it lacks an "id" such as "Q42"');
    const opens = text.trimStart().startsWith('[');
    if (opens && isInArray) throw cutShort();
    [lastLine, isInArray] = [number, (opens || isInArray) && !text.trimEnd().endsWith(']')];
    for (const value of values) {
      const entity = entityFromJson(value, site);
      if (entity) yield entity;
    }
  }
  if (isInArray) throw cutShort();
  if (!lastLine) throw new UsageError(`${path} is empty; ${FORM}`);
}
