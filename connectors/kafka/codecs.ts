/** Teaches kafkajs, which knows only gzip, to read every codec of the Kafka protocol. */
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { constants, gzip, gzipSync, unzip } from 'node:zlib';
import kafkajs from 'kafkajs';

const require = createRequire(import.meta.url);

/** Up to this size, compressing takes less time than a trip to the thread pool. */
const INLINE_BYTES = 64 * 1024;
const FASTEST = { level: constants.Z_BEST_SPEED };

interface Codec {
  compress?(encoder: { buffer: Buffer }): Promise<Buffer>;
  decompress(packed: Buffer): Promise<Buffer>;
}

/** A batch can't be unpacked, and fetching it again would not help. */
export class CodecError extends Error {}

/** Each library is loaded by the first batch that needs it. */
const CODECS: Record<'GZIP' | 'Snappy' | 'LZ4' | 'ZSTD', Codec> = {
  GZIP: {
    compress: async ({ buffer }) =>
      buffer.length <= INLINE_BYTES ? gzipSync(buffer, FASTEST) : promisify(gzip)(buffer, FASTEST),
    decompress: (packed) => promisify(unzip)(packed),
  },
  Snappy: { decompress: async (packed) => (require('kafkajs-snappy') as () => Codec)().decompress(packed) },
  LZ4: { decompress: async (packed) => (await import('lz4-napi')).decompressFrame(packed) },
  ZSTD: {
    async decompress(packed) {
      const { buffer, byteOffset, length } = (await import('fzstd')).decompress(packed);
      return Buffer.from(buffer, byteOffset, length);
    },
  },
};

for (const name of Object.keys(CODECS) as (keyof typeof CODECS)[]) {
  const codec: Codec = {
    ...CODECS[name],
    decompress: (packed) =>
      CODECS[name].decompress(packed).catch((error: Error) => {
        throw new CodecError(`${name}: ${error.message}`);
      }),
  };
  kafkajs.CompressionCodecs[kafkajs.CompressionTypes[name]] = () => codec;
}
