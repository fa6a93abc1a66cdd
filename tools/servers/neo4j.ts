import { join, resolve } from 'node:path';
import { classPath, SMALL_JVM, writeProperties, type Properties } from './java.js';
import { freePort, LOOPBACK } from './ports.js';
import { startServer, type Server, type ServerOptions } from './server-process.js';

interface Neo4jOptions extends ServerOptions {
  /** `neo4j.conf` settings that replace ours. */
  settings?: Properties;
  /** JVM flags that replace ours. */
  jvm?: string[];
}

/** The JDK internals that Neo4j's own start script opens to it. */
const OPENS = ['java.nio', 'java.io', 'sun.nio.ch'].map(
  (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
);

/** Starts Neo4j Community on loopback, with Bolt only and no authentication. Its address is a `bolt://` URI. */
export async function startNeo4j({ port, settings, jvm = [], ...options }: Neo4jOptions): Promise<Server> {
  const jars = await classPath('org.neo4j:neo4j:5.26.30');
  const bolt = `${LOOPBACK}:${await freePort(port)}`;
  const [home, conf] = [resolve(options.folder), resolve(options.folder, 'conf')];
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
  const main = ['org.neo4j.server.CommunityEntryPoint', `--home-dir=${home}`, `--config-dir=${conf}`];
  const args = [...SMALL_JVM, ...jvm, ...OPENS, '-cp', jars, ...main, '--console-mode'];
  return startServer({
    ...options,
    command: 'java',
    args,
    address: `bolt://${bolt}`,
    ready: /INFO +Started\./,
  });
}
