import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { UsageError } from '../../src/ports/errors.js';
import type { CypherGraph } from '../cypher/cypher-graph.js';
import type { OwnerAddress } from './folder-lock.js';

export const LOOPBACK = '127.0.0.1';

/** What a reader may ask. Each is answered whole and keeps no state, so it can be asked again elsewhere. */
export const ReadRequest = z.discriminatedUnion('ask', [
  z.object({ ask: z.literal('counts') }),
  z.object({ ask: z.literal('facts'), after: z.string() }),
  z.object({ ask: z.literal('query'), cypher: z.string(), parameters: z.record(z.string(), z.unknown()) }),
]);
export type ReadRequest = z.infer<typeof ReadRequest>;

export const ReadReply = z.union([
  z.object({ error: z.string(), usage: z.boolean() }),
  z.object({ result: z.unknown() }),
]);
export type ReadReply = z.infer<typeof ReadReply>;

export function answer(graph: CypherGraph, request: ReadRequest): Promise<unknown> {
  switch (request.ask) {
    case 'counts':
      return graph.counts();
    case 'facts':
      return graph.factsAfter(request.after);
    case 'query':
      return graph.query(request.cypher, request.parameters);
  }
}

function bears(request: IncomingMessage, token: string): boolean {
  const [given, wanted] = [Buffer.from(request.headers.authorization ?? ''), Buffer.from(`Bearer ${token}`)];
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

async function reply(graph: CypherGraph, request: IncomingMessage): Promise<string> {
  try {
    const result = await answer(graph, ReadRequest.parse(await json(request)));
    return JSON.stringify({ result } satisfies ReadReply);
  } catch (error) {
    const usage = error instanceof UsageError;
    return JSON.stringify({ error: (error as Error).message, usage } satisfies ReadReply);
  }
}

/** Serves reads on loopback, to whoever can read the token from the data folder. */
export async function serveReaders(graph: CypherGraph): Promise<{ address: OwnerAddress; stop(): void }> {
  const token = randomBytes(32).toString('hex');
  const server = createServer((request, response) => {
    if (bears(request, token)) void reply(graph, request).then((body) => response.end(body));
    else response.writeHead(401).end();
  });
  await once(server.listen(0, LOOPBACK).unref(), 'listening');
  return {
    address: { port: (server.address() as AddressInfo).port, token },
    stop: () => server.close().closeAllConnections(),
  };
}
