interface Peeked {
  head: Buffer;
  /** All the bytes, the head included. */
  bytes: AsyncGenerator<Buffer>;
}

/** Reads the start of a stream, until `isEnough` or its end, and loses none of it: a pipe cannot be read twice. */
export async function peek(
  source: AsyncIterable<Buffer>,
  isEnough: (head: Buffer) => boolean,
): Promise<Peeked> {
  const chunks = source[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (!isEnough(head)) {
    const next = await chunks.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* bytes(): AsyncGenerator<Buffer> {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => chunks };
    } finally {
      await chunks.return?.();
    }
  }
  return { head, bytes: bytes() };
}
