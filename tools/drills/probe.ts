/**
 * Loaded into a worker with `--import`. At each boundary between effects it tells the drill where the worker is, and
 * waits for its word. So the product has no fault hooks, and a drill does not depend on the machine's speed.
 */
import { createBirpc } from 'birpc';
import { CypherGraph } from '../../connectors/cypher/cypher-graph.js';
import { Wiring } from '../../src/app/wiring.js';
import { forgetAll } from '../../src/core/memo.js';
import { pageKey } from '../../src/core/version.js';
import { languageOf } from '../../src/lang/en/other-languages.js';
import { ModelRegistry } from '../../src/train/models/registry.js';
import type { Effect, Order, PagesAtHand, Point, ProbeCalls } from './protocol.js';

const SAMPLE_MS = 5000;

// The detector of languages takes 28 MB, and would otherwise load with some later page and count as growth.
languageOf('elle habite dans une petite maison');

const drill = createBirpc<ProbeCalls>(
  {},
  { post: (message) => process.send?.(message), on: (hear) => process.on('message', hear), timeout: -1 },
);
process.on('disconnect', () => process.exit(1));
const leaked: Buffer[] = [];
let sampledAt = -Infinity;
let hasModel = false;

async function pass(point: Point, pages: PagesAtHand): Promise<Order> {
  const order = await drill.pass(point, pages);
  if (order.blockMs) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, order.blockMs);
  if (order.leakBytes) leaked.push(Buffer.alloc(order.leakBytes, 1));
  return order;
}

async function effect<T>(name: Effect, pages: PagesAtHand, work: () => Promise<T>, skipped?: T): Promise<T> {
  const { skip } = await pass(`before ${name}`, pages);
  const result = skip && skipped !== undefined ? skipped : await work();
  await pass(`after ${name}`, pages);
  return result;
}

function sampleMemory(): void {
  // These caches have bounds of their own, and their filling is no leak.
  forgetAll();
  // Buffers are freed by the collection after the one that finds them dead.
  gc?.();
  gc?.();
  const { heapUsed, external, rss } = process.memoryUsage();
  void drill.sample.asEvent({ live: heapUsed + external, rss });
  sampledAt = performance.now();
}

/** Replaces a method with one that is given the original call to make. */
function wrap<Name extends string, Target extends Record<Name, (...args: never[]) => unknown>>(
  target: Target,
  name: Name,
  wrapper: (proceed: () => ReturnType<Target[Name]>, ...args: Parameters<Target[Name]>) => unknown,
): void {
  const original = target[name];
  Reflect.set(target, name, function (this: Target, ...args: Parameters<Target[Name]>) {
    return wrapper(() => original.apply(this, args) as ReturnType<Target[Name]>, ...args);
  });
}

const probed = new WeakSet();
wrap(Wiring.prototype, 'log', async (open) => {
  const log = await open();
  if (probed.has(log)) return log;
  probed.add(log);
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

wrap(ModelRegistry.prototype, 'serving', async (load) => {
  const model = await load();
  if (model) hasModel = true;
  return model;
});

wrap(Wiring.prototype, 'close', (close) => {
  sampleMemory();
  return close();
});

// eslint-disable-next-line @typescript-eslint/unbound-method -- it is called on a graph below
const { writePages } = CypherGraph.prototype;
CypherGraph.prototype.writePages = function (writes) {
  // A first model is no leak, so growth counts from when the worker holds one.
  if (hasModel && performance.now() - sampledAt >= SAMPLE_MS) sampleMemory();
  const pages = writes.map(({ page, version }) => ({ key: pageKey(page), ...version }));
  const store = this['store'];
  const holding = new CypherGraph({
    ...store,
    write: (work) =>
      store.write((tx) => work(tx).then((result) => pass('inside write', pages).then(() => result))),
  });
  const unwritten = writes.map(() => ({ written: false, added: [], retracted: [] }));
  return effect('write', pages, () => writePages.call(holding, writes), unwritten);
};
