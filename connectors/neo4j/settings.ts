import { unescape } from 'node:querystring';
import { UsageError } from '../../src/core/ports/errors.js';

export interface Neo4jSettings {
  uri: string;
  user?: string;
  password?: string;
  database?: string;
}

const URI = /^((?:bolt|neo4j)(?:\+s|\+ssc)?):\/\/(?:(.*)@)?([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?\/?$/is;

/** Moves any credentials out of the URI, which is then safe to print. Those given on their own come first. */
export function parseSettings(settings: Neo4jSettings): Neo4jSettings {
  const [, scheme, credentials, host, port = '7687'] = URI.exec(settings.uri.trim()) ?? [];
  if (!scheme || Number(port) < 1 || Number(port) > 65_535) {
    // The URI is not repeated: in a malformed one, there is no telling which part is a password.
    throw new UsageError('the Neo4j URI must look like bolt://host:7687 or neo4j+s://host');
  }
  const [user, ...password] = credentials?.split(':').map((part) => unescape(part)) ?? [];
  return {
    uri: `${scheme.toLowerCase()}://${host}:${port}`,
    user: settings.user ?? user,
    password: settings.password ?? (password.length > 0 ? password.join(':') : undefined),
    database: settings.database,
  };
}
