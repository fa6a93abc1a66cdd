import { randomInt } from 'node:crypto';
import type { EncoderFiles, StoredEncoder } from '../../../schemas/model.js';
import type { Topic } from '../../../schemas/topics.js';
import { digest } from '../../core/identity.js';
import { range } from '../../core/lists.js';
import type { Log, Message } from '../../core/ports/log.js';
import { hashOfEncoder } from '../../core/model/files.js';

/** Under a Kafka broker's default limit for a message. */
const CHUNK_BYTES = 900_000;

/** Each is keyed by its hash. */
export function chunksOf({ buffer, byteOffset, byteLength }: Uint8Array): Message[] {
  const bytes = Buffer.from(buffer, byteOffset, byteLength);
  return range(Math.ceil(byteLength / CHUNK_BYTES))
    .map((i) => bytes.subarray(i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES))
    .map((value) => ({ key: digest(value), value }));
}

export const keysOf = (chunks: Message[]): string[] => chunks.map(({ key }) => key);

/**
 * Joins the chunks of each file, and leaves out any that is missing. They are matched by their hashes, since a retry
 * or a second trainer may have put others among them.
 */
export async function readFiles(
  log: Log,
  topic: Topic,
  offset: number,
  files: string[][],
): Promise<Buffer[]> {
  const found = new Map<string, Buffer>();
  const wanted = new Set(files.flat());
  for await (const { value } of log.read(topic, offset)) {
    const key = digest(value);
    if (wanted.has(key) && found.set(key, value).size === wanted.size) break;
  }
  return files.map((chunks) => Buffer.concat(chunks.flatMap((key) => found.get(key) ?? [])));
}

/**
 * The encoders on the `model-chunks` topic. It is never trimmed, so no race between trainers can lose an encoder, and
 * none is sent twice. The one last used is held in memory, and all its models share it.
 */
export class EncoderStore {
  #held?: { hash: string; files: EncoderFiles; stored: StoredEncoder };

  constructor(private readonly log: Log) {}

  /** Nothing, if the topic lacks a part of it. */
  async read(hash: string, stored: StoredEncoder): Promise<EncoderFiles | undefined> {
    if (this.#held?.hash === hash) return this.#held.files;
    const contents = await readFiles(this.log, 'model-chunks', stored.offset, Object.values(stored.files));
    const files = Object.fromEntries(Object.keys(stored.files).map((name, i) => [name, contents[i]!]));
    if (hashOfEncoder(files) !== hash) return undefined;
    this.#held = { hash, files, stored };
    return files;
  }

  /** Appends the chunks that the topic lacks, so a write that was cut short goes on where it stopped. */
  async write(hash: string, files: EncoderFiles): Promise<StoredEncoder> {
    if (this.#held?.hash === hash) return this.#held.stored;
    if (hashOfEncoder(files) !== hash) throw new Error('The model does not have the encoder that it names');
    const named = Object.entries(files).map(([name, bytes]) => [name, chunksOf(bytes)] as const);
    const chunks = named.flatMap(([, each]) => each);
    const offsets = new Map<string, number>();
    let next = 0;
    // Workers that start together each begin at another chunk, and so share the work instead of repeating it.
    const start = randomInt(chunks.length + 1);
    for (const chunk of [...chunks.slice(start), ...chunks.slice(0, start)]) {
      if (offsets.has(chunk.key)) continue;
      for await (const { value, offset } of this.log.read('model-chunks', next)) {
        offsets.set(digest(value), offset);
        next = offset + 1;
      }
      if (!offsets.has(chunk.key)) offsets.set(chunk.key, await this.log.append('model-chunks', [chunk]));
    }
    const stored = {
      offset: chunks.length && Math.min(...chunks.map(({ key }) => offsets.get(key)!)),
      files: Object.fromEntries(named.map(([name, each]) => [name, keysOf(each)])),
    };
    this.#held = { hash, files, stored };
    return stored;
  }
}
