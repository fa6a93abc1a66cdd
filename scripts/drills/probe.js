/**
 * Loaded into a worker with `--import`. At each boundary between effects it tells the drill where the worker is, and
 * waits for its word. So the product has no fault hooks, and a drill does not depend on the machine's speed.
 */
import { CypherGraph } from '../../dist/connectors/cypher/cypher-graph.js';
import { Wiring } from '../../dist/src/app/wiring.js';

const SAMPLE_MS = 5000;

const waiting = new Map();
const leaked = [];
let [asked, sampledAt] = [0, -Infinity];

process.on('message', ({ id, order }) => {
  waiting.get(id)(order);
  waiting.delete(id);
});
process.on('disconnect', () => process.exit(1));

async function pass(point, pages = []) {
  const order = await new Promise((resolve) => {
    waiting.set(++asked, resolve);
    process.send({ id: asked, point, pages });
  });
  if (order.blockMs) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, order.blockMs);
  if (order.leakBytes) leaked.push(Buffer.alloc(order.leakBytes, 1));
  return order;
}

async function effect(name, pages, work, skipped) {
  const { skip } = await pass(`before ${name}`, pages);
  const result = skip ? skipped : await work();
  await pass(`after ${name}`, pages);
  return result;
}

function sampleMemory() {
  // Buffers are freed by the collection after the one that finds them dead.
  gc();
  gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  process.send({ memory: { live: heapUsed + external, rss } });
  sampledAt = performance.now();
}

function wrap(target, name, wrapper) {
  const original = target[name];
  target[name] = function (...args) {
    return wrapper.call(this, () => original.apply(this, args), ...args);
  };
}

wrap(Wiring.prototype, 'log', async (open) => {
  const log = await open();
  wrap(log, 'append', (append, topic, messages) => {
    const pages = messages.map(({ key }) => ({ key }));
    return effect(`append ${topic}`, pages, append, 0);
  });
  wrap(log, 'subscribe', async (subscribe, topic) => {
    const subscription = await subscribe();
    wrap(subscription, 'commit', (commit) => effect(`commit ${topic}`, [], commit));
    return subscription;
  });
  return log;
});

wrap(Wiring.prototype, 'tensors', (open) => {
  const tensors = open();
  wrap(tensors, 'read', (read) => effect('read', [], read));
  return tensors;
});

wrap(Wiring.prototype, 'close', (close) => {
  sampleMemory();
  return close();
});

const { writePages } = CypherGraph.prototype;
CypherGraph.prototype.writePages = function (writes) {
  if (performance.now() - sampledAt >= SAMPLE_MS) sampleMemory();
  const pages = writes.map(({ page, version }) => ({ key: `${page.source}:${page.pageId}`, ...version }));
  const store = {
    write: (work) =>
      this.store.write(async (tx) => {
        const result = await work(tx);
        await pass('inside write', pages);
        return result;
      }),
  };
  return effect('write', pages, () => writePages.call(new CypherGraph(store), writes), []);
};
