import { jsonLines } from '../workspace.js';
import { Dice } from './dice.js';
import { dumpEntities } from './dump.js';
import { writeHistory } from './history.js';
import { createPeople } from './people.js';

const SEED = 20240101;

/** The content of each file of `sample/`, by name. */
export function generateSample(): Record<'revisions.jsonl' | 'edits.jsonl' | 'wikidata.json', string> {
  const dice = new Dice(SEED);
  const people = createPeople(dice);
  const revisions = writeHistory(people, dice);
  const entities = dumpEntities(people).map((entity) => JSON.stringify(entity));
  return {
    'revisions.jsonl': jsonLines(revisions.slice(0, people.length)),
    'edits.jsonl': jsonLines(revisions.slice(people.length)),
    'wikidata.json': `[\n${entities.join(',\n')}\n]\n`,
  };
}
