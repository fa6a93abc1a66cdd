import { once } from 'node:events';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** @returns {Promise<number>} `wanted`, or by default any free port. Throws if `wanted` is taken. */
export async function freePort(wanted = 0) {
  const server = createServer().listen(wanted, LOOPBACK);
  try {
    await once(server, 'listening');
  } catch (error) {
    throw new Error(`Port ${wanted} is not free (${error.code}): choose another`, { cause: error });
  }
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
