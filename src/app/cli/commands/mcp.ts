import type { Command } from 'commander';
import { firstValueFrom, fromEvent, merge } from 'rxjs';
import { createExtractor } from '../../library.js';
import { action } from '../action.js';
import { STOP_SIGNAL } from '../watch.js';

/** Opens a port at its first use, so that an agent is told of a failure, and may try again. */
function whenAsked<Port>(open: () => Promise<Port>): () => Promise<Port> {
  let port: Promise<Port> | undefined;
  return () =>
    (port ??= open().catch((error: unknown) => {
      port = undefined;
      throw error;
    }));
}

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('give an agent read-only tools, by the Model Context Protocol on stdin and stdout')
    .action(
      action(async ({ options, wiring, terminal: { logger } }) => {
        const ended = firstValueFrom(merge(STOP_SIGNAL, fromEvent(process.stdin, 'end')));
        const [{ serveStdio }, { mcpServer }] = await Promise.all([
          import('@modelcontextprotocol/server/stdio'),
          import('../../mcp/server.js'),
        ]);
        const ports = {
          store: options.neo4j ? ('neo4j' as const) : ('embedded' as const),
          graph: whenAsked(() => wiring.graphReader()),
          extractor: whenAsked(async () => wiring.keep(await createExtractor({ ...options, logger }))),
        };
        wiring.keep(serveStdio(() => mcpServer(ports), { onerror: ({ message }) => logger.warn(message) }));
        await ended;
      }),
    );
}
