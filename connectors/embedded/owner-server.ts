import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { PageFact } from '../../schemas/fact.js';
import { JoinChange } from '../../schemas/join.js';
import { Prose } from '../../schemas/prose.js';
import { Verdict } from '../../schemas/verdict.js';
import { PageRef, PageVersion } from '../../schemas/version.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { CypherGraph } from '../cypher/cypher-graph.js';
import type { OwnerAddress } from './folder-lock.js';

export const LOOPBACK = '127.0.0.1';

/**
 * The graph's methods that another process may call, with their arguments. Each is answered whole and is safe to
 * repeat, so it can be asked again elsewhere.
 */
const CALLS = {
  counts: z.tuple([]),
  state: z.tuple([]),
  factsAfter: z.tuple([z.string()]),
  query: z.tuple([
    z.string(),
    z.record(z.string(), z.unknown()),
    z.object({ timeoutMs: z.number(), maxRows: z.number() }).partial(),
  ]),
  facts: z.tuple([z.string().array()]),
  pages: z.tuple([z.string().array()]),
  setVerdicts: z.tuple([z.object({ id: z.string(), verdict: Verdict.nullable() }).array()]),
  writePages: z.tuple([
    z
      .object({ page: PageRef, version: PageVersion, prose: Prose.optional(), facts: PageFact.array() })
      .array(),
  ]),
  entitiesNamed: z.tuple([z.object({ words: z.string().array().array(), ids: z.string().array() })]),
  factGroups: z.tuple([z.object({ canonical: z.string(), joined: z.boolean() }).array()]),
  surestFacts: z.tuple([z.object({ entity: z.string(), property: z.string() })]),
  setJoins: z.tuple([JoinChange.array()]),
  findPages: z.tuple([z.string()]),
  erasePage: z.tuple([z.object({ page: PageRef, version: PageVersion })]),
  scrub: z.tuple([]),
};
type Method = keyof typeof CALLS;
export type OwnerRequest = { [M in Method]: [M, ...Parameters<CypherGraph[M]>] }[Method];
const Call = z.tuple([z.object(CALLS).keyof()], z.unknown());

export const OwnerReply = z.union([
  z.object({ error: z.string(), usage: z.boolean() }),
  z.object({ result: z.unknown().optional() }),
]);
export type OwnerReply = z.infer<typeof OwnerReply>;

export function answer(graph: CypherGraph, [method, ...args]: [Method, ...unknown[]]): Promise<unknown> {
  return (graph[method] as (...args: unknown[]) => Promise<unknown>)(...args);
}

function bears(request: IncomingMessage, token: string): boolean {
  const [given, wanted] = [Buffer.from(request.headers.authorization ?? ''), Buffer.from(`Bearer ${token}`)];
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

async function reply(graph: CypherGraph, request: IncomingMessage): Promise<string> {
  try {
    const [method, ...args] = Call.parse(await json(request));
    const result = await answer(graph, [method, ...CALLS[method].parse(args)]);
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
