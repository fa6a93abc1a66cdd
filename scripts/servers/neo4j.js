import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { classPath } from './jars.js';
import { startJava, writeProperties } from './java-process.js';
import { freePort, LOOPBACK } from './ports.js';

const ARTIFACTS = ['org.neo4j:neo4j:5.26.30'];

/** The JDK internals that Neo4j's own start script opens to it. */
const OPENS = ['java.nio', 'java.io', 'sun.nio.ch'].map(
  (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
);

/**
 * Starts Neo4j Community on loopback, with Bolt only and no authentication. Its address is a `bolt://` URI.
 * @param {object} options
 * @param {string} options.folder Holds the settings, the log and the data. Data already there is kept.
 * @param {number} [options.port] Any free port by default.
 * @param {Record<string, string | number | boolean>} [options.settings] `neo4j.conf` settings that replace ours.
 * @param {string[]} [options.jvm] JVM flags that replace ours.
 * @param {boolean} [options.detached] Whether the server outlives this process.
 * @returns {Promise<import('./server-process.js').Server>}
 */
export async function startNeo4j({ folder, port, settings = {}, jvm = [], detached = false }) {
  folder = resolve(folder);
  const jars = await classPath(ARTIFACTS);
  const bolt = `${LOOPBACK}:${await freePort(port)}`;
  const conf = join(folder, 'conf');
  mkdirSync(conf, { recursive: true });
  writeProperties(join(conf, 'neo4j.conf'), {
    'server.default_listen_address': LOOPBACK,
    'server.bolt.enabled': true,
    'server.bolt.listen_address': bolt,
    'server.bolt.advertised_address': bolt,
    'server.http.enabled': false,
    'server.https.enabled': false,
    'server.memory.pagecache.size': '256m',
    'db.tx_log.preallocate': false,
    'db.tx_log.rotation.retention_policy': 'keep_none',
    'dbms.security.auth_enabled': false,
    'dbms.usage_report.enabled': false,
    ...settings,
  });
  const main = ['org.neo4j.server.CommunityEntryPoint', `--home-dir=${folder}`, `--config-dir=${conf}`];
  return startJava({
    folder,
    address: `bolt://${bolt}`,
    detached,
    args: [...jvm, ...OPENS, '-cp', jars, ...main, '--console-mode'],
    ready: /INFO +Started\./,
  });
}
