import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { SASL_MECHANISMS, type KafkaSettings } from '../../../connectors/kafka/index.js';
import { missingTool } from '../../../tools/servers/java.js';
import { startKafka } from '../../../tools/servers/kafka.js';
import { freePort } from '../../../tools/servers/ports.js';
import { OutageError, UsageError } from '../../../src/core/ports/errors.js';
import { kafkaBrokers } from '../../support/servers.js';
import { collect, numbered, PATIENCE_MS, take, texts } from '../log.contract.js';
import { failureOf, openForTest } from './support.js';

const USERNAME = 'ada-lovelace';
const PASSWORD = 'right-horse-battery';
const WRONG_PASSWORD = 'wrong-horse-battery';

function selfSigned(folder: string, name: string): { cert: string; key: string } {
  const request = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=${name} -addext subjectAltName=IP:127.0.0.1`;
  const output = `-out ${name}.crt -keyout ${name}.key`;
  execFileSync('openssl', `${request} ${output}`.split(' '), { cwd: folder, stdio: 'pipe' });
  const read = (extension: string) => readFileSync(join(folder, `${name}.${extension}`), 'utf8');
  return { cert: read('crt'), key: read('key') };
}

// These tests run a broker of their own, even where the environment names one for the others.
const canStartBroker = kafkaBrokers && (process.env.CI === 'true' || !missingTool());

describe.skipIf(!canStartBroker)('a broker that demands TLS, a client certificate and SASL', () => {
  let folder: string;
  let start: () => ReturnType<typeof startKafka>;
  let broker: Awaited<ReturnType<typeof startKafka>>;
  let good: Required<Pick<KafkaSettings, 'brokers' | 'partitions' | 'tls' | 'sasl'>>;
  /** Every log line and error so far. */
  const output: string[] = [];

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'factstream-secured-'));
    const server = selfSigned(folder, 'broker');
    const client = selfSigned(folder, 'client');
    writeFileSync(join(folder, 'keystore.pem'), server.key + server.cert);
    writeFileSync(join(folder, 'truststore.pem'), server.cert + client.cert);
    const login = (module: string, options = '') =>
      `org.apache.kafka.common.security.${module} required ${options};`;
    const users = `username="broker" password="own" user_broker="own" user_${USERNAME}="${PASSWORD}"`;
    const options = {
      folder,
      port: await freePort(),
      formatOptions: [256, 512].map(
        (bits) => `--add-scram=SCRAM-SHA-${bits}=[name=${USERNAME},password=${PASSWORD}]`,
      ),
      settings: {
        'listener.security.protocol.map': 'CLIENT:SASL_SSL,CONTROLLER:PLAINTEXT',
        'ssl.keystore.type': 'PEM',
        'ssl.keystore.location': join(folder, 'keystore.pem'),
        'ssl.truststore.type': 'PEM',
        'ssl.truststore.location': join(folder, 'truststore.pem'),
        'listener.name.client.ssl.client.auth': 'required',
        'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
        'sasl.mechanism.inter.broker.protocol': 'PLAIN',
        'listener.name.client.plain.sasl.jaas.config': login('plain.PlainLoginModule', users),
        'listener.name.client.scram-sha-256.sasl.jaas.config': login('scram.ScramLoginModule'),
        'listener.name.client.scram-sha-512.sasl.jaas.config': login('scram.ScramLoginModule'),
      },
    };
    start = () => startKafka(options);
    broker = await start();
    good = {
      brokers: [broker.address],
      partitions: 1,
      tls: { ca: server.cert, ...client },
      sasl: { mechanism: 'plain', username: USERNAME, password: PASSWORD },
    };
  });

  afterEach(() => {
    for (const secret of [USERNAME, PASSWORD, WRONG_PASSWORD, good.tls.key!.split('\n')[1]!]) {
      expect(output.join('\n')).not.toContain(secret);
    }
  });

  afterAll(async () => {
    await broker?.kill();
    rmSync(folder, { recursive: true, maxRetries: 5 });
  });

  async function refusal(settings: Partial<KafkaSettings>): Promise<Error> {
    const error = await failureOf(openForTest({ ...good, ...settings }, output));
    output.push(inspect(error, { depth: null }));
    expect(error.message).toContain(broker.address);
    expect(error.message).not.toContain('\n');
    return error;
  }

  it.each(SASL_MECHANISMS)('takes the right password by %s, and refuses a wrong one', async (mechanism) => {
    const log = await openForTest({ ...good, sasl: { ...good.sasl, mechanism } }, output);
    const offset = await log.append('models', numbered(1));
    expect(texts(await collect(log.read('models', offset)))).toEqual(['0']);

    const error = await refusal({ sasl: { mechanism, username: USERNAME, password: WRONG_PASSWORD } });
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain('refused the SASL credentials');
  });

  it('is not trusted without its CA', async () => {
    const error = await refusal({ tls: { ...good.tls, ca: undefined } });
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(/TLS handshake .* self.signed certificate/);
  });

  it('refuses a client with no certificate', async () => {
    const error = await refusal({ tls: { ca: good.tls.ca } });
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain('TLS handshake');
  });

  it.each(['tls', 'sasl'])('points a client with no %s at its settings', async (missing) => {
    expect((await refusal({ [missing]: undefined })).message).toContain('check the TLS and SASL settings');
  });

  it('is reached past a broker that is down', async () => {
    const brokers = [`127.0.0.1:${await freePort()}`, broker.address];
    const log = await openForTest({ ...good, brokers }, output);
    expect(await log.append('dead-letters', numbered(1))).toBe(0);
  });

  it('is an outage while it is down, and serves the same log again when it is back', async () => {
    const log = await openForTest(good, output);
    await log.append('revisions', numbered(2));
    const subscription = await log.subscribe('revisions', 'build');
    const [first, second] = await take(subscription, 2);
    await subscription.commit(first!);

    await broker.stop();
    const calls = [
      log.append('revisions', numbered(1, { first: 2 })),
      log.progress('revisions', 'build'),
      log.trim('models', 1),
      collect(log.read('models')),
      subscription.next(PATIENCE_MS),
      subscription.commit(second!),
    ];
    for (const error of await Promise.all(calls.map(failureOf))) {
      expect(error).toBeInstanceOf(OutageError);
      output.push(inspect(error, { depth: null }));
    }

    broker = await start();
    await vi.waitFor(() => log.append('revisions', numbered(1, { first: 2 })), PATIENCE_MS);
    // The second record was handled, so its commit is made up for and it does not come again.
    expect(texts(await vi.waitFor(() => take(subscription, 1), PATIENCE_MS))).toEqual(['2']);
    await vi.waitFor(
      async () => expect((await log.progress('revisions', 'build')).consumed).toBe(2),
      PATIENCE_MS,
    );
    expect(output.some((line) => line.startsWith('debug: kafkajs: '))).toBe(true);
  });
});
