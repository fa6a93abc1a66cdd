import { createBirpc, type BirpcReturn } from 'birpc';
import PQueue from 'p-queue';

interface Parent {
  progress(share: number): void;
}

/** An error loses its class on the way to the parent, so its `cause` names it. */
function rethrow(error: Error): never {
  throw new Error(error.message, { cause: error.constructor.name });
}

/** The child's end of a `TensorProcess`. It answers the calls in order, until the parent is gone. */
export function answerParent<Calls extends object>(calls: Calls): BirpcReturn<Parent, Calls> {
  const queue = new PQueue({ concurrency: 1 });
  // Handle no signal here: one that interrupts native TensorFlow on the CPU corrupts its memory.
  process.on('disconnect', () => process.exit());
  return createBirpc<Parent, Calls>(calls, {
    post: (message: object) => process.send?.(message),
    on: (listener) => process.on('message', listener),
    resolver:
      (_, call) =>
      (...args: unknown[]) =>
        queue.add(() => call(...args)).catch(rethrow),
  });
}
