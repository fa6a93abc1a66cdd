import { join } from 'node:path';
import kafkajs from 'kafkajs';
import { firstValueFrom, lastValueFrom, toArray } from 'rxjs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openLocalState } from '../../../connectors/embedded/local-state.js';
import { openSqliteLog } from '../../../connectors/embedded/sqlite-log.js';
import { openTopicInput } from '../../../connectors/kafka/index.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { ingestion } from '../../../topologies/ingest.js';
import { admission } from '../../support/following.js';
import { scratchFolder } from '../../support/scratch.js';
import { kafkaBrokers } from '../../support/servers.js';
import { newPrefix } from './support.js';

describe.skipIf(!kafkaBrokers)('a user’s topic', () => {
  const topicPrefix = newPrefix();
  const context = { settings: { brokers: kafkaBrokers?.split(',') ?? [], topicPrefix }, logger: SILENT };

  test('is read by its own names, resumes, follows, and starts over with a mended mapping', async () => {
    const topic = `${newPrefix()}stories`;
    const kafka = new kafkajs.Kafka({
      brokers: context.settings.brokers,
      logLevel: kafkajs.logLevel.NOTHING,
    });
    const [admin, producer] = [kafka.admin(), kafka.producer()];
    await Promise.all([admin.connect(), producer.connect()]);
    await admin.createTopics({ topics: [{ topic, numPartitions: 2 }] });
    const folder = scratchFolder();
    const [log, state] = [openSqliteLog(join(folder, 'log')), openLocalState(join(folder, 'state'))];
    onTestFinished(async () => {
      await admin.deleteTopics({ topics: [topic] });
      await Promise.all([admin.disconnect(), producer.disconnect(), log.close(), state.close()]);
    });
    const send = (key: string, value: string | null) =>
      producer.send({ topic, messages: [{ key, value, partition: 1 }] });
    const start = async (text: string) => {
      const input = await openTopicInput(context, topic, { fields: { text, id: 'key' } });
      onTestFinished(() => input.close());
      const { present, changes } = ingestion({ log, ...state, ...admission({}) }, [input], '');
      return { input, changes, events: await lastValueFrom(present.pipe(toArray())) };
    };

    await send('7', '{"key":7,"body":"Orla is a port."}');
    const mistaken = await start('text');
    expect(mistaken.events).toMatchObject([{ letter: { position: { topic, partition: 1, offset: 0 } } }]);

    const mended = await start('body');
    expect(mended.events).toMatchObject([
      { revision: { source: topic, pageId: '7', text: 'Orla is a port.' } },
    ]);
    await mended.input.close();

    const resumed = await start('body');
    expect(resumed.events).toEqual([]);
    const [event] = await Promise.all([firstValueFrom(resumed.changes), send('7', null)]);
    expect(event).toMatchObject({ revision: { source: topic, pageId: '7', kind: 'delete' } });
  });

  test.each([
    ['absent', 'has no topic'],
    [`${topicPrefix}revisions`, 'itself writes'],
  ])('is refused (%#) with the cause', (name, cause) =>
    expect(openTopicInput(context, name, {})).rejects.toThrow(cause),
  );
});
