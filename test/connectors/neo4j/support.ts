import neo4j from 'neo4j-driver';
import { neo4jUri } from '../../support/servers.js';

/** Runs a statement as the database's own user would. */
export async function administer(cypher: string, parameters = {}) {
  const driver = neo4j.driver(neo4jUri!, undefined, {
    telemetryDisabled: true,
    disableLosslessIntegers: true,
  });
  const { records } = await driver.executeQuery(cypher, parameters).finally(() => driver.close());
  return records.map((record) => record.toObject());
}

export const wipe = () => administer('MATCH (n) DETACH DELETE n');
