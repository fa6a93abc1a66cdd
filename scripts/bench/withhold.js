// Prints a Wikidata dump in which only one item in N keeps its statements, and the others only their classes.
// Usage: node scripts/bench/withhold.js N DUMP > FILE
import { readLines } from '../../dist/connectors/files/lines.js';
import { hashText } from '../../dist/src/core/random.js';

const [oneIn, dump] = process.argv.slice(2);
if (!dump || !(Number(oneIn) >= 1)) {
  console.error('Usage: node scripts/bench/withhold.js N DUMP > FILE');
  process.exit(2);
}

for await (const { text } of readLines(dump)) {
  if (!text.startsWith('{')) continue;
  const entity = JSON.parse(text.replace(/,$/, ''));
  const { P31, P279 } = entity.claims ?? {};
  const isWithheld = entity.type === 'item' && hashText(`withhold ${entity.id}`) % Number(oneIn) !== 0;
  console.log(JSON.stringify(isWithheld ? { ...entity, claims: { P31, P279 } } : entity));
}
