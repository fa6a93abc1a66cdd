import getPort, { clearLockedPorts } from 'get-port';

export const LOOPBACK = '127.0.0.1';

/** The wanted port, or by default any free one. Throws if the wanted one is taken. */
export async function freePort(wanted?: number): Promise<number> {
  // The library holds back a port that it gave a moment ago, but a server must be able to come back on its own.
  if (wanted) clearLockedPorts();
  const port = await getPort({ host: LOOPBACK, port: wanted });
  if (wanted && port !== wanted) throw new Error(`Port ${wanted} is not free: choose another`);
  return port;
}
