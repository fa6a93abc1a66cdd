// Prints a seeded sample of an export, each fact with its sentences, to be judged by reading.
// Usage: node scripts/bench/sample-facts.js FACTS.jsonl COUNT
import { readFileSync } from 'node:fs';
import { describeFact } from '../../dist/src/graph/browse/shown-facts.js';
import { Random } from '../../dist/src/core/random.js';

const [file, count] = process.argv.slice(2);
const facts = readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);
for (const [i, fact] of new Random(0).shuffled(facts).slice(0, Number(count)).entries()) {
  const sentences = new Set(fact.evidence.flatMap(({ sentences }) => sentences));
  console.log(`${i + 1}. ${describeFact(fact)}\n   ${[...sentences].join(' ¶ ')}`);
}
