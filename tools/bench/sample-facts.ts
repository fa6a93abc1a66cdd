// Prints a seeded sample of an export, each fact with its sentences, to be judged by reading.
import { readFileSync } from 'node:fs';
import { program } from 'commander';
import { uniq } from 'es-toolkit';
import { Fact } from '../../schemas/fact.js';
import { Random } from '../../src/core/random.js';
import { describeFact } from '../../src/graph/browse/shown-facts.js';

const [file = '', count, seed = 0] = program.arguments('<facts.jsonl> <count> [seed]').parse().args;
const lines = new Random(Number(seed)).shuffled(readFileSync(file, 'utf8').trim().split('\n'));
for (const [i, line] of lines.slice(0, Number(count)).entries()) {
  const fact = Fact.parse(JSON.parse(line));
  const sentences = uniq(fact.evidence.flatMap(({ sentences }) => sentences));
  console.log(`${i + 1}. ${describeFact(fact)}\n   ${sentences.join(' ¶ ')}`);
}
