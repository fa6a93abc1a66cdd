import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { execa } from 'execa';
import { classPath, SMALL_JVM, writeProperties, type Properties } from './java.js';
import { freePort, LOOPBACK } from './ports.js';
import { startServer, type Server, type ServerOptions } from './server-process.js';

interface KafkaOptions extends ServerOptions {
  /** Broker settings that replace ours. The listener for clients is named `CLIENT`. */
  settings?: Properties;
  /** For `kafka-storage format` on the first start, such as `--add-scram`. */
  formatOptions?: string[];
  /** Folders of classes that the settings name. */
  plugins?: string[];
}

export const kafkaJars = (): Promise<string> =>
  classPath('org.apache.kafka:kafka_2.13:4.1.1', 'org.slf4j:slf4j-simple:1.7.36');

/** Starts a one-node KRaft cluster on loopback. Its address is `host:port`. */
export async function startKafka(options: KafkaOptions): Promise<Server> {
  const { folder, port, settings, formatOptions = [], plugins = [] } = options;
  const jvm = [...SMALL_JVM, '-cp', [await kafkaJars(), ...plugins].join(delimiter)];
  const [address, controller] = [`${LOOPBACK}:${await freePort(port)}`, `${LOOPBACK}:${await freePort()}`];
  const [data, config] = [resolve(folder, 'data'), resolve(folder, 'server.properties')];
  writeProperties(config, {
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
  if (!existsSync(join(data, 'meta.properties'))) {
    const id = randomBytes(16).toString('base64url');
    await execa`java ${jvm} kafka.tools.StorageTool format --cluster-id=${id} --config=${config} ${formatOptions}`;
  }
  const args = [...jvm, 'kafka.Kafka', config];
  return startServer({ ...options, command: 'java', args, address, ready: /Kafka Server started/ });
}
