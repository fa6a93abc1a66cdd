import { dumpEntities } from './dump.js';
import { writeHistory } from './history.js';
import { createPeople } from './people.js';
import { seededRandom } from './random.js';
import { createWorld } from './world.js';

const SEED = 20240101;

/** The content of each file of `sample/`, by name. */
export function generateSample() {
  const random = seededRandom(SEED);
  const world = createWorld();
  const people = createPeople(world, random);
  const revisions = writeHistory(people, world, random);
  const lines = (records) => records.map((record) => JSON.stringify(record));
  return {
    'revisions.jsonl': `${lines(revisions.slice(0, people.length)).join('\n')}\n`,
    'edits.jsonl': `${lines(revisions.slice(people.length)).join('\n')}\n`,
    'wikidata.json': `[\n${lines(dumpEntities(world)).join(',\n')}\n]\n`,
  };
}
