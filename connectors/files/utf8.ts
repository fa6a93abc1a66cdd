/** Leaves out a last character that is cut short. Undefined if a byte is not UTF-8. */
function decode(bytes: Buffer): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes, { stream: true });
  } catch {
    return undefined;
  }
}

/** Lenient decoding turns a bad byte into U+FFFD, so the first one lies where the text no longer encodes back. */
const firstBadByte = (bytes: Buffer): number =>
  Buffer.from(bytes.toString()).findIndex((byte, at) => byte !== bytes[at]);

/** Text as it comes. At a byte that is not UTF-8 it calls `refuse`, once all that came before has been taken. */
export async function* decodeUtf8(
  chunks: AsyncIterable<Buffer>,
  refuse: () => never,
): AsyncGenerator<string> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([rest, chunk]);
    const text = decode(bytes);
    yield text ?? decode(bytes.subarray(0, firstBadByte(bytes)))!;
    rest = bytes.subarray(Buffer.byteLength(text ?? refuse()));
  }
}
