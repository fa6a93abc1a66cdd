import { createRequire } from 'node:module';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { ENCODER_STEP, ENCODER_WIDTH, type Encoder } from '../../src/model/encoded-page.js';
import { UsageError } from '../../src/ports/errors.js';
import { splitWords } from '../../src/text/words.js';
import { cacheFolder } from '../files/cache-folder.js';
import { installPackage } from './install.js';

const [PACKAGE, VERSION, MODEL] = ['@huggingface/transformers', '^4.3.2', 'Xenova/all-MiniLM-L6-v2'];
/** The model has no positions for more. Words past them get a state of zero. */
const MAX_PIECES = 512;
const CACHE_BYTES = 128 * 2 ** 20;

/** The part of the package that is used. It is half a gigabyte, so it is no dependency. */
interface Transformers {
  env: { cacheDir: string };
  Tensor: new (type: 'int64', data: BigInt64Array, dims: number[]) => object;
  pipeline(
    this: void,
    task: 'feature-extraction',
    model: string,
    options: object,
  ): Promise<{
    tokenizer: { encode(text: string, options?: { add_special_tokens: boolean }): number[] };
    model(this: void, inputs: Record<string, object>): Promise<{ last_hidden_state: { data: Float32Array } }>;
  }>;
}

const home = (): string => cacheFolder('minilm');

async function load(mayDownload: boolean): Promise<Encoder> {
  const { env, pipeline, Tensor } = createRequire(join(home(), 'package.json'))(PACKAGE) as Transformers;
  env.cacheDir = join(home(), 'models');
  const { tokenizer, model } = await pipeline('feature-extraction', MODEL, {
    dtype: 'q8',
    local_files_only: !mayDownload,
    session_options: { intraOpNumThreads: 1 },
  });
  const [opening, closing] = tokenizer.encode('');
  const row = (ids: number[]): object =>
    new Tensor('int64', BigInt64Array.from(ids, BigInt), [1, ids.length]);

  // One sentence at a time: the model quantizes by batch, so a sentence's states would depend on its neighbours.
  async function statesOf(text: string): Promise<Int8Array> {
    const words = splitWords(text).map((word) => tokenizer.encode(word.text, { add_special_tokens: false }));
    const ids = [opening!, ...words.flat().slice(0, MAX_PIECES - 2), closing!];
    const { last_hidden_state: pieces } = await model({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      token_type_ids: row(ids.map(() => 0)),
    });
    const { data } = pieces;
    const states = new Int8Array(words.length * ENCODER_WIDTH);
    let first = 1;
    words.forEach(({ length }, word) => {
      for (let i = 0; length && first + length < ids.length && i < ENCODER_WIDTH; i++) {
        let total = 0;
        for (let piece = first; piece < first + length; piece++) total += data[piece * ENCODER_WIDTH + i]!;
        states[word * ENCODER_WIDTH + i] = Math.max(
          -127,
          Math.min(127, Math.round(total / length / ENCODER_STEP)),
        );
      }
      first += length;
    });
    return states;
  }

  const cache = new LRUCache<string, Int8Array>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (states, text) => 1 + states.length + text.length,
    fetchMethod: statesOf,
  });
  return async (texts) => {
    const found = new Map<string, Int8Array>();
    for (const text of new Set(texts)) found.set(text, await cache.forceFetch(text));
    return found;
  };
}

/** Downloads the package and the model. */
export async function setUpMiniLm(): Promise<void> {
  installPackage(home(), PACKAGE, VERSION);
  await load(true);
}

/** all-MiniLM-L6-v2, frozen. It never downloads. */
export function openMiniLm(): Promise<Encoder> {
  return load(false).catch((error: Error) => {
    const [cause] = error.message.split('\n');
    throw new UsageError(`This model needs MiniLM. Run "factstream setup-minilm" first (${cause})`);
  });
}
