import { parentPort, workerData } from 'node:worker_threads';
import { parseBlock, type Selection } from './dump-lines.js';

parentPort?.on('message', (block: ArrayBuffer) =>
  parentPort?.postMessage(parseBlock(Buffer.from(block), workerData as Selection)),
);
