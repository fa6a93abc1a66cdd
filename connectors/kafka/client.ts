import { connect as connectTcp, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import kafkajs, { type ISocketFactory, type Kafka, type KafkaConfig, type SASLOptions } from 'kafkajs';
import { UsageError } from '../../src/core/ports/errors.js';
import type { Logger } from '../../src/core/ports/logger.js';
import './codecs.js';
import { toPortError } from './errors.js';
import './kafkajs-internals.js';
import { redact, type KafkaSettings } from './settings.js';

const CONNECT_TIMEOUT_MS = 5_000;
const KEEP_ALIVE_MS = 60_000;

export interface KafkaContext {
  settings: KafkaSettings;
  logger: Logger;
}

export interface Client {
  kafka: Kafka;
  /** Fails every call in flight and every later one. kafkajs's own `disconnect` waits for them, and reconnects. */
  destroy(): void;
}

export function createClient(
  { settings, logger }: KafkaContext,
  overrides: Partial<KafkaConfig> = {},
): Client {
  const sockets = new Set<Socket>();
  let isDestroyed = false;

  const socketFactory: ISocketFactory = ({ host, port, onConnect }) => {
    if (isDestroyed) throw new Error('The client is closed');
    const socket = settings.tls
      ? connectTls({ host, port, servername: isIP(host) ? undefined : host, ...settings.tls }, onConnect)
      : connectTcp({ host, port }, onConnect);
    sockets.add(socket);
    return socket
      .setNoDelay()
      .setKeepAlive(true, KEEP_ALIVE_MS)
      .once('close', () => sockets.delete(socket));
  };

  const kafka = new kafkajs.Kafka({
    clientId: 'factstream',
    brokers: settings.brokers,
    sasl: settings.sasl as SASLOptions | undefined,
    socketFactory,
    connectionTimeout: CONNECT_TIMEOUT_MS,
    // Each retry of a first connection moves on to the next broker.
    retry: { retries: settings.brokers.length, initialRetryTime: 100, maxRetryTime: 1_000 },
    // One level down, kafkajs logs whole responses, those of the SASL exchange among them.
    logLevel: kafkajs.logLevel.INFO,
    logCreator:
      () =>
      ({ log }) => {
        const detail = typeof log.error === 'string' ? `: ${log.error}` : '';
        if (!isDestroyed) logger.debug(`kafkajs: ${redact(settings, `${log.message}${detail}`)}`);
      },
    ...overrides,
  });

  return {
    kafka,
    destroy() {
      isDestroyed = true;
      for (const socket of sockets) socket.destroy(new Error('The client is closed'));
    },
  };
}

/** Asks all the brokers at once, so that a wrong address or password is told in seconds. One answer is enough. */
export async function probeBrokers(context: KafkaContext): Promise<void> {
  const clients = context.settings.brokers.map((broker) =>
    createClient(context, { brokers: [broker], retry: { retries: 0 }, requestTimeout: CONNECT_TIMEOUT_MS }),
  );
  try {
    await Promise.any(
      clients.map(async ({ kafka }) => {
        const admin = kafka.admin();
        await admin.connect();
        await admin.describeCluster();
      }),
    );
  } catch (error) {
    const errors = (error as AggregateError).errors.map((each) => toPortError(each, context.settings));
    throw errors.find((each) => each instanceof UsageError) ?? errors[0]!;
  } finally {
    for (const client of clients) client.destroy();
  }
}
