import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { bunzip2 } from './bzip2.js';

export type Unpack = (bytes: AsyncIterable<Buffer>) => AsyncIterable<Buffer>;

export type Compression = {
  extension: string;
  /** Of its first bytes, in hex. */
  signature: RegExp;
} & ({ unpack: Unpack } | { command: string });

export const SIGNATURE_BYTES = 10;

export function gunzip(bytes: AsyncIterable<Buffer>, chunkSize?: number): AsyncIterable<Buffer> {
  // A failed pipeline destroys its last stream with the error, which is where the reader meets it.
  return pipeline(bytes, createGunzip({ chunkSize }), () => {});
}

const COMPRESSIONS: Compression[] = [
  { extension: '.gz', signature: /^1f8b/, unpack: gunzip },
  { extension: '.bz2', signature: /^425a683.(314159265359|177245385090)/, unpack: bunzip2 },
  { extension: '.xz', signature: /^fd377a585a00/, command: 'xz -dc' },
  { extension: '.lzma', signature: /^5d0000/, command: 'xz -dc --format=lzma' },
  { extension: '.7z', signature: /^377abcaf271c/, command: '7z e -so' },
  { extension: '.zip', signature: /^504b0304/, command: 'unzip -p' },
  { extension: '.zst', signature: /^28b52ffd/, command: 'zstd -dc' },
];

export function compressionByName(path: string): Compression | undefined {
  return COMPRESSIONS.find(({ extension }) => path.toLowerCase().endsWith(extension));
}

export function compressionByContent(head: Buffer): Compression | undefined {
  return COMPRESSIONS.find(({ signature }) => signature.test(head.toString('hex', 0, SIGNATURE_BYTES)));
}
