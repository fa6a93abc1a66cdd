// Makes the writes on stdin to the graph in argv[2]. After the first, the graph's log may grow by a few bytes only.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { openEmbeddedGraph } from '../../../dist/connectors/embedded/graph.js';

const [first, ...rest] = await json(process.stdin);
const graph = await openEmbeddedGraph(process.argv[2]);
await graph.writePages([first]);
const limit = statSync(join(process.argv[2], 'graph.lbug.wal')).size + 100;
execFileSync('prlimit', [`--fsize=${limit}`, `--pid=${process.pid}`]);
for (const write of rest)
  await graph
    .writePages([write])
    .catch((error) => console.log(`${error.constructor.name}: ${error.message}`));
await graph.close();
console.log('closed');
process.exit();
