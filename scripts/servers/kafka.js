import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { classPath } from './jars.js';
import { SMALL_JVM, startJava, writeProperties } from './java-process.js';
import { freePort, LOOPBACK } from './ports.js';

const ARTIFACTS = ['org.apache.kafka:kafka_2.13:4.1.1', 'org.slf4j:slf4j-simple:1.7.36'];

export const kafkaJars = () => classPath(ARTIFACTS);

/**
 * Starts a one-node KRaft cluster on loopback. Its address is `host:port`.
 * @param {object} options
 * @param {string} options.folder Holds the settings, the log and the data. Data already there is kept.
 * @param {number} [options.port] Any free port by default.
 * @param {Record<string, string | number | boolean>} [options.settings] Broker settings that replace ours.
 *   The listener for clients is named `CLIENT`.
 * @param {string[]} [options.formatOptions] For `kafka-storage format` on the first start, such as `--add-scram`.
 * @param {string[]} [options.plugins] Folders of classes that the settings name.
 * @param {boolean} [options.detached] Whether the server outlives this process.
 * @returns {Promise<import('./server-process.js').Server>}
 */
export async function startKafka({
  folder,
  port,
  settings = {},
  formatOptions = [],
  plugins = [],
  detached = false,
}) {
  folder = resolve(folder);
  const jars = [await kafkaJars(), ...plugins].join(delimiter);
  const address = `${LOOPBACK}:${await freePort(port)}`;
  const controller = `${LOOPBACK}:${await freePort()}`;
  const data = join(folder, 'data');
  const properties = join(folder, 'server.properties');
  mkdirSync(folder, { recursive: true });
  writeProperties(properties, {
    'node.id': 1,
    'process.roles': 'broker,controller',
    'controller.quorum.voters': `1@${controller}`,
    'controller.listener.names': 'CONTROLLER',
    'inter.broker.listener.name': 'CLIENT',
    listeners: `CLIENT://${address},CONTROLLER://${controller}`,
    'listener.security.protocol.map': 'CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT',
    'log.dirs': data,
    'log.cleaner.dedupe.buffer.size': 8 * 1024 * 1024,
    'offsets.topic.num.partitions': 1,
    'offsets.topic.replication.factor': 1,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'group.initial.rebalance.delay.ms': 0,
    ...settings,
  });
  if (!existsSync(join(data, 'meta.properties'))) await formatStorage(jars, properties, formatOptions);
  return startJava({
    folder,
    address,
    detached,
    args: ['-cp', jars, 'kafka.Kafka', properties],
    ready: /Kafka Server started/,
  });
}

async function formatStorage(jars, properties, options) {
  const clusterId = randomBytes(16).toString('base64url');
  const format = ['kafka.tools.StorageTool', 'format', `--cluster-id=${clusterId}`, `--config=${properties}`];
  await promisify(execFile)('java', [...SMALL_JVM, '-cp', jars, ...format, ...options]);
}
