import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { bunzip2 } from '../../connectors/files/bzip2.js';

const require = createRequire(import.meta.url);
const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// Before you raise a version here, read the new source of what the file uses, or find a public way to do it.
test.each([
  ['kafka/kafkajs-internals.ts', 'kafkajs', '2.2.4'],
  ['files/bzip2.ts', 'unbzip2-stream', '1.4.3'],
  ['files/xml-elements.ts', 'saxes', '6.0.0'],
  ['tensors/dawn-backend.ts', '@tensorflow/tfjs-backend-webgpu', '4.22.0'],
  ['tensors/native-backend.ts', '@tensorflow/tfjs-node-gpu', '4.22.0'],
  // The native binding is installed at this one's version.
  ['tensors/native-backend.ts', '@tensorflow/tfjs-core', '4.22.0'],
])('%s relies on the internals of %s, which is pinned to %s', (_, name, version) => {
  expect({ ...dependencies, ...optionalDependencies }[name]).toBe(version);
});

test("kafkajs's idle request queue still spins, until it is patched", async () => {
  const RequestQueue = require('kafkajs/src/network/requestQueue');
  const timersOfIdleQueue = () => {
    vi.useFakeTimers();
    new RequestQueue({}).checkPendingRequests();
    const count = vi.getTimerCount();
    vi.useRealTimers();
    return count;
  };
  expect(timersOfIdleQueue()).toBe(1);
  await import('../../connectors/kafka/kafkajs-internals.js');
  expect(timersOfIdleQueue()).toBe(0);
});

test('bzip2 is unpacked a block at a time, which the public stream does not do', async () => {
  const decompress = vi.spyOn(require('unbzip2-stream/lib/bzip2.js'), 'decompress');
  onTestFinished(() => decompress.mockRestore());
  const one = Buffer.from('QlpoOTFBWSZTWXgTwIIAAAHBAAAQAgGgACGaaDNNDLxdyRThQkHgTwII', 'base64');
  const { value } = await bunzip2(Readable.from([one, one, one])).next();
  expect([String(value), decompress.mock.calls.length]).toEqual(['one\n', 1]);
});
