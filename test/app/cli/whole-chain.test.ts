import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import neo4j from 'neo4j-driver';
import { expect, onTestFinished, test, vi } from 'vitest';
import { nativeHome } from '../../../connectors/tensors/native-home.js';
import type { Entity } from '../../../schemas/entity.js';
import { groupBy, range } from '../../../src/core/lists.js';
import { StandIn } from '../../../tools/stand-in/index.js';
import { attempt, launch } from '../../support/cli.js';
import { flags, status } from '../../support/deployment.js';
import { FIRST_SHOWN, painter, PAINTS, towns } from '../../support/painters.js';
import { scratchFolder } from '../../support/scratch.js';
import { kafkaBrokers, neo4jUri } from '../../support/servers.js';
import { CONTACT, itemJson } from '../../support/stand-in.js';

const LIMITS = { perMinute: 6000, perSecond: 100 };
/** The knowledge base says what the first ones paint, and knows nothing of the others' work. */
const [taught, unseen] = [range(24).map(painter), range(50, 56).map(painter)];

const until = (check: () => Promise<void> | void) => vi.waitFor(check, { timeout: 120_000, interval: 500 });

function entityJson({ id, title, statements }: Entity) {
  const snak = ({ value: { type, ...value } }) => ({
    snaktype: 'value',
    datavalue: { type: type === 'entity' ? 'wikibase-entityid' : type, value },
  });
  const byProperty = (all, json) =>
    Object.fromEntries(
      [...groupBy(all, ({ property }) => property)].map(([id, same]) => [id, same.map(json)]),
    );
  const claim = (one) => ({
    mainsnak: snak(one),
    qualifiers: byProperty(one.qualifiers, snak),
    rank: 'normal',
  });
  return itemJson(id, title, {}, { claims: byProperty(statements, claim) });
}

async function produce(topic: string, values: (string | null)[]) {
  const producer = new Kafka({ brokers: [kafkaBrokers!], logLevel: logLevel.NOTHING }).producer({
    createPartitioner: Partitioners.DefaultPartitioner,
  });
  await producer.connect();
  await producer
    .send({ topic, messages: values.map((value) => ({ value })) })
    .finally(() => producer.disconnect());
}

test.skipIf(!kafkaBrokers || !neo4jUri || !process.env.FACTSTREAM_TEST_NATIVE)(
  "a wiki's edits and its Wikibase teach a new property through Kafka, and the next edit puts it in Neo4j, qualified",
  async () => {
    const driver = neo4j.driver(neo4jUri!, undefined, { disableLosslessIntegers: true });
    onTestFinished(() => driver.close());
    await driver.executeQuery('MATCH (n) DETACH DELETE n');
    const paintings = async () => {
      const { records } = await driver.executeQuery(
        `MATCH (s:Entity)<-[:SUBJECT]-(f:Fact {property: $PAINTS, status: 'active'})-[:VALUE]->(v:Entity)
         OPTIONAL MATCH (f)-[:QUALIFIER {property: $FIRST_SHOWN}]->(q:Literal)
         RETURN s.label AS painter, f.label AS label, v.id AS town, q.year AS shown, f.wikidata AS wikidata`,
        { PAINTS, FIRST_SHOWN },
      );
      return records.map((record) => record.toObject());
    };

    const items = [
      ...towns,
      ...taught.map(({ items: [own] }) => own),
      ...unseen.map(({ items: [own] }) => ({ ...own, statements: own.statements.slice(0, 1) })),
    ];
    const property = {
      id: PAINTS,
      datatype: 'wikibase-item',
      labels: { en: { language: 'en', value: 'paints' } },
    };
    const standIn = new StandIn({ entities: [...items.map(entityJson), property], limits: LIMITS });
    const { wiki, wikidata, events } = await standIn.listen();
    onTestFinished(() => standIn.close());
    const edit = ({ fields: { title, text } }) => standIn.wiki.edit({ title, text });

    const log = { kafka: kafkaBrokers, kafkaTopicPrefix: `${randomUUID()}.` };
    const where = { ...log, neo4j: neo4jUri, data: scratchFolder() };
    const common = { wikidata, contact: CONTACT, requestsPerMinute: 5000, model: 'starter', device: 'cpu' };
    const env = { XDG_CACHE_HOME: scratchFolder(), FACTSTREAM_NATIVE_HOME: nativeHome() };
    const builder = launch(
      ['run', '--no-train', ...flags({ ...where, ...common, wiki, events, coalesceSeconds: 0 })],
      { env },
    );
    onTestFinished(() => void builder.child.kill('SIGKILL'));
    await until(() => expect(builder.output.stderr).toContain('Following enwiki'));

    await produce(`${log.kafkaTopicPrefix}revisions`, ['{"source":', null]);
    taught.forEach(edit);
    await until(async () =>
      expect(await status(where)).toMatchObject({
        pages: taught.length,
        lag: 0,
        deadLetters: 2,
        model: { epoch: 1 },
      }),
    );
    expect(await paintings()).toEqual([]);

    // On a disk of its own, so that the labels and the model can travel only through Kafka.
    const trainer = await attempt(
      ['train', '--drain', ...flags({ ...log, ...common, data: scratchFolder() })],
      { env },
    );
    expect([trainer.code, trainer.stderr]).toEqual([0, expect.stringContaining('fused LSTM, on the CPU')]);
    expect((await status(where)).model?.epoch).toBe(2);

    unseen.forEach(edit);
    const wanted = unseen.map(({ fields, painted, shown }) => ({
      painter: fields.title,
      label: 'paints',
      town: painted.id,
      shown,
      wikidata: 'missing',
    }));
    await until(async () => {
      const found = await paintings();
      const right = wanted.filter((one) => found.some((other) => isDeepStrictEqual(one, other)));
      expect(right.length, JSON.stringify(found)).toBeGreaterThanOrEqual(unseen.length / 2);
    });
    builder.child.kill('SIGTERM');
    expect([(await builder.ended).code, standIn.log.violations]).toEqual([0, []]);
  },
);
