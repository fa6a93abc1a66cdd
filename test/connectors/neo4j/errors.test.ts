import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { Neo4jError } from 'neo4j-driver';
import { expect, onTestFinished, test } from 'vitest';
import { isRetryable, portError } from '../../../connectors/neo4j/errors.js';
import { openNeo4jGraph } from '../../../connectors/neo4j/graph.js';
import { OutageError, UsageError } from '../../../src/core/ports/errors.js';

// Only Enterprise servers cache a login.
test.for([
  ['AuthorizationExpired', OutageError, true],
  ['Unauthorized', UsageError, false],
  ['CredentialsExpired', UsageError, false],
] as const)('Security.%s is sorted by whether a new login can mend it', ([name, kind, isMended]) => {
  const error = new Neo4jError('', `Neo.ClientError.Security.${name}`, '', '');
  expect(portError(error, 'bolt://graph')).toBeInstanceOf(kind);
  expect(isRetryable(error)).toBe(isMended);
});

test.for([
  ['bolt', 4, 4],
  ['neo4j', 4, 4],
  ['bolt', 5, 1],
] as const)(
  'a %s server that agrees on Bolt %i.%i is too old, and no outage',
  async ([scheme, major, minor]) => {
    const server = createServer((socket) =>
      socket.on('error', () => {}).once('data', () => socket.write(Buffer.from([0, 0, minor, major]))),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const uri = `${scheme}://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await expect(openNeo4jGraph({ uri })).rejects.toThrow(
      new UsageError(`Neo4j at ${uri} is too old: factstream needs 5.7 or newer`),
    );
  },
);
