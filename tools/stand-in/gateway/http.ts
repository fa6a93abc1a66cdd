import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { serve as listen, type HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { LOOPBACK } from '../../servers/ports.js';
import { ConnectionDropped } from './replies.js';

/** Serves on loopback. A handler or a stream that fails hangs up, as the faults require. */
export async function serve(
  handle: (request: Request) => Promise<Response>,
  port: number,
): Promise<{ origin: string; close(): Promise<void> }> {
  const app = new Hono<{ Bindings: HttpBindings }>()
    .use(compress())
    .all('*', async ({ req, env }) => {
      const response = await handle(req.raw);
      if (!response.headers.get('content-type')?.startsWith('text/event-stream')) return response;
      // Hono would log the failure of a body, which here is a fault or a client that left.
      await pipeline(
        Readable.fromWeb(response.body as ReadableStream),
        env.outgoing.setHeaders(response.headers),
      );
      return RESPONSE_ALREADY_SENT;
    })
    .onError((error, { req, env }) => {
      if (!req.raw.signal.aborted && !(error instanceof ConnectionDropped)) console.error(error);
      env.outgoing.destroy();
      return RESPONSE_ALREADY_SENT;
    });
  const options = { hostname: LOOPBACK, port, overrideGlobalObjects: false };
  // A URL that is too long must reach the gateway, which logs it.
  const server = listen({
    ...options,
    fetch: app.fetch,
    serverOptions: { maxHeaderSize: 2 ** 20 },
  }) as Server;
  await once(server, 'listening');
  return {
    origin: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
