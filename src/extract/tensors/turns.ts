/** Lets the event loop turn. Node frees a native object only then, and a step on WebGPU makes thousands. */
export function turn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

/** `flatMap`, with a turn of the event loop after each item. */
export async function flatMapInTurns<T, U>(items: readonly T[], work: (item: T) => U[]): Promise<U[]> {
  const results: U[][] = [];
  for (const item of items) {
    results.push(work(item));
    await turn();
  }
  return results.flat();
}
