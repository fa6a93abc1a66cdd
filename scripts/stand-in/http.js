import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import { LOOPBACK } from '../servers/ports.js';
import { ConnectionDropped } from './replies.js';

/** Serves a Fetch API handler on loopback. A handler or a body that fails hangs up, as the faults require. */
export async function serve(handle, port) {
  const server = createServer({ maxHeaderSize: 1024 * 1024 }, (incoming, outgoing) => {
    const gone = new AbortController();
    outgoing.once('close', () => gone.abort());
    respond(handle, incoming, outgoing, gone.signal).catch((error) => {
      if (!gone.signal.aborted && !(error instanceof ConnectionDropped)) console.error(error);
      outgoing.destroy();
    });
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return {
    origin: `http://${LOOPBACK}:${server.address().port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

async function respond(handle, incoming, outgoing, signal) {
  const { method, headers, url } = incoming;
  const body = method === 'POST' ? await buffer(incoming) : undefined;
  const response = await handle(`http://${headers.host}${url}`, { method, headers, body, signal });
  const replyHeaders = Object.fromEntries(response.headers);
  if (replyHeaders['content-type'].startsWith('text/event-stream')) {
    return pipeline(Readable.fromWeb(response.body), outgoing.writeHead(response.status, replyHeaders));
  }
  const bytes = Buffer.from(await response.arrayBuffer());
  const compresses = /\bgzip\b/.test(headers['accept-encoding'] ?? '');
  outgoing.writeHead(response.status, { ...replyHeaders, ...(compresses && { 'content-encoding': 'gzip' }) });
  outgoing.end(compresses ? gzipSync(bytes, { level: 1 }) : bytes);
}
