// Makes the three writes on stdin to the graph in argv[2]. Before the last, and a query, its disk seems to fill.
import { execFileSync } from 'node:child_process';
import { json } from 'node:stream/consumers';
import { openEmbeddedGraph } from '../../../dist/connectors/embedded/graph.js';

const [first, second, third] = await json(process.stdin);
const graph = await openEmbeddedGraph(process.argv[2]);
const tell = (error) => console.log(`${error.constructor.name}: ${error.message}`);
const read = () => graph.query('MATCH (f:Fact) RETURN f.id');
await graph.writePages([first]);
await read();
await graph.writePages([second]);
execFileSync('prlimit', ['--fsize=4096', `--pid=${process.pid}`]);
await graph.writePages([third]).catch(tell);
await read().catch(tell);
await graph.close();
console.log('closed');
process.exit();
