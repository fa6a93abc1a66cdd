import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { Verdict } from '../../schemas/verdict.js';
import { PageRef, PageVersion } from '../../schemas/version.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { CypherGraph } from '../cypher/cypher-graph.js';
import type { OwnerAddress } from './folder-lock.js';

export const LOOPBACK = '127.0.0.1';

/** What another process may ask. Each is answered whole and is safe to repeat, so it can be asked again elsewhere. */
export const OwnerRequest = z.discriminatedUnion('ask', [
  z.object({ ask: z.literal('counts') }),
  z.object({ ask: z.literal('state') }),
  z.object({ ask: z.literal('facts'), after: z.string() }),
  z.object({
    ask: z.literal('query'),
    cypher: z.string(),
    parameters: z.record(z.string(), z.unknown()),
    limits: z.object({ timeoutMs: z.number(), maxRows: z.number() }).partial(),
  }),
  z.object({ ask: z.literal('records'), ids: z.array(z.string()) }),
  z.object({ ask: z.literal('prose'), ids: z.array(z.string()) }),
  z.object({
    ask: z.literal('verdicts'),
    changes: z.array(z.object({ id: z.string(), verdict: Verdict.nullable() })),
  }),
  z.object({ ask: z.literal('pages'), name: z.string() }),
  z.object({ ask: z.literal('erase'), page: PageRef, version: PageVersion }),
  z.object({ ask: z.literal('scrub') }),
]);
export type OwnerRequest = z.infer<typeof OwnerRequest>;

export const OwnerReply = z.union([
  z.object({ error: z.string(), usage: z.boolean() }),
  z.object({ result: z.unknown().optional() }),
]);
export type OwnerReply = z.infer<typeof OwnerReply>;

export function answer(graph: CypherGraph, request: OwnerRequest): Promise<unknown> {
  switch (request.ask) {
    case 'counts':
      return graph.counts();
    case 'state':
      return graph.state();
    case 'facts':
      return graph.factsAfter(request.after);
    case 'query':
      return graph.query(request.cypher, request.parameters, request.limits);
    case 'records':
      return graph.facts(request.ids);
    case 'prose':
      return graph.pages(request.ids);
    case 'verdicts':
      return graph.setVerdicts(request.changes);
    case 'pages':
      return graph.findPages(request.name);
    case 'erase':
      return graph.erasePage(request);
    case 'scrub':
      return graph.scrub();
  }
}

function bears(request: IncomingMessage, token: string): boolean {
  const [given, wanted] = [Buffer.from(request.headers.authorization ?? ''), Buffer.from(`Bearer ${token}`)];
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

async function reply(graph: CypherGraph, request: IncomingMessage): Promise<string> {
  try {
    const result = await answer(graph, OwnerRequest.parse(await json(request)));
    return JSON.stringify({ result } satisfies OwnerReply);
  } catch (error) {
    const usage = error instanceof UsageError;
    return JSON.stringify({ error: (error as Error).message, usage } satisfies OwnerReply);
  }
}

/** Serves reads and purges on loopback, to whoever can read the token from the data folder. */
export async function serveOthers(graph: CypherGraph): Promise<{ address: OwnerAddress; stop(): void }> {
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
