import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { KafkaSettings } from '../../../connectors/kafka/index.js';
import { freePort } from '../../../tools/servers/ports.js';
import { OutageError, UsageError } from '../../../src/core/ports/errors.js';
import { failureOf, openForTest } from './support.js';

describe('opening a Kafka log', () => {
  it('names the brokers in one line when none answers', async () => {
    const mute = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
    await once(mute, 'listening');
    onTestFinished(() => void mute.close());
    const brokers = [await freePort(), (mute.address() as AddressInfo).port].map(
      (port) => `127.0.0.1:${port}`,
    );

    const error = await failureOf(openForTest({ brokers }));
    expect(error).toBeInstanceOf(OutageError);
    expect(error.message).toBe(
      `Cannot reach Kafka at ${brokers.join(',')}: Connection error: connect ECONNREFUSED ${brokers[0]}`,
    );
  });

  it.each<[Partial<KafkaSettings>, string]>([
    [{ brokers: [] }, 'at least one Kafka broker'],
    [{ brokers: ['127.0.0.1'] }, 'must be host:port'],
    [{ brokers: ['127.0.0.1:99999'] }, 'must be host:port'],
    [{ brokers: ['ada:s3cret@127.0.0.1:1'] }, 'credentials have settings of their own'],
    [{ topicPrefix: 'a/b' }, 'topic prefix'],
    [{ partitions: 0 }, 'number of Kafka partitions'],
    [{ sasl: { mechanism: 'gssapi' as 'plain', username: 'ada', password: 's3cret' } }, 'must be one of'],
    [{ sasl: { mechanism: 'plain', username: '', password: 's3cret' } }, 'both a username and a password'],
    [{ tls: { ca: 'ca.pem' } }, 'not a PEM certificate'],
    [{ tls: { key: 's3cret' } }, 'must be given together'],
    [{ tls: { cert: 'cert.pem', key: 's3cret' } }, 'matching, unencrypted PEM pair'],
  ])('refuses %j', async (wrong, complaint) => {
    const error = await failureOf(openForTest({ brokers: [`127.0.0.1:${await freePort()}`], ...wrong }));
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(complaint);
    expect(error.message).not.toContain('s3cret');
  });
});
