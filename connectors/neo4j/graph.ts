import neo4j, { type Driver } from 'neo4j-driver';
import pTimeout from 'p-timeout';
import { OutageError } from '../../src/core/ports/errors.js';
import type { Graph } from '../../src/core/ports/graph.js';
import { CypherGraph } from '../cypher/cypher-graph.js';
import { portError } from './errors.js';
import { constrainedLabels } from './constraints.js';
import { Neo4jStore } from './neo4j-store.js';
import { setUp } from './set-up.js';
import { parseSettings, type Neo4jSettings } from './settings.js';

export type { Neo4jSettings };

const CONNECT_TIMEOUT_MS = 8000;

/** The driver's timeout covers the socket only, and not a server that accepts it and then says nothing. */
async function connect(driver: Driver, { uri, database }: Neo4jSettings): Promise<void> {
  const message = new OutageError(
    `cannot reach Neo4j at ${uri} (no answer in ${CONNECT_TIMEOUT_MS / 1000} s)`,
  );
  try {
    await pTimeout(driver.getServerInfo({ database }), { milliseconds: CONNECT_TIMEOUT_MS, message });
  } catch (error) {
    throw portError(error, uri);
  }
}

export async function openNeo4jGraph(given: Neo4jSettings): Promise<Graph> {
  const settings = parseSettings(given);
  const { uri, user, password } = settings;
  const anonymous = user === undefined && password === undefined;
  const driver = neo4j.driver(
    uri,
    anonymous ? undefined : neo4j.auth.basic(user ?? 'neo4j', password ?? ''),
    {
      connectionTimeout: CONNECT_TIMEOUT_MS,
      disableLosslessIntegers: true,
      telemetryDisabled: true,
      notificationFilter: { minimumSeverityLevel: 'OFF' },
    },
  );
  const store = new Neo4jStore(driver, settings);
  try {
    await connect(driver, settings);
    await setUp(store, uri);
    for (const label of await constrainedLabels(store)) store.constrained.add(label);
  } catch (error) {
    await store.close();
    throw error;
  }
  return new CypherGraph(store);
}
