// Owns the graph in argv[2], makes the writes on stdin, prints how many are done after each, and waits to be killed.
import { json } from 'node:stream/consumers';
import { openEmbeddedGraph } from '../../../dist/connectors/embedded/graph.js';

const writes = await json(process.stdin);
const graph = await openEmbeddedGraph(process.argv[2]);
for (const [index, write] of writes.entries()) {
  await graph.writePages([write]);
  console.log(index + 1);
}
setTimeout(() => graph.close(), 120_000);
