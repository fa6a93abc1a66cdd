import { lastValueFrom, toArray } from 'rxjs';
import { expect, test } from 'vitest';
import type { VerdictMessage } from '../../schemas/verdict.js';
import { RequestFault } from '../../src/core/ports/errors.js';
import { BUILDERS } from '../../src/core/ports/log.js';
import { refresh } from '../../topologies/refresh.js';
import { relabel } from '../../topologies/relabel.js';
import { collect, message } from '../connectors/log.contract.js';
import { modelFiles } from '../support/models.js';
import { line, openPipeline } from '../support/pipeline.js';

/** Three stored pages, and a knowledge base that has since begun to fail on the first one's title. */
async function open() {
  const pipeline = await openPipeline();
  await pipeline.run(
    ...['Broken', 'Dale', 'Fen'].map((title, i) => line(`${title} is old.`, { pageId: i + 1, title })),
  );
  const { kb } = pipeline.ports;
  const server = { isMended: false };
  const itemsByTitle: typeof kb.itemsByTitle = async (titles) => {
    if (!server.isMended && [...titles].includes('Broken')) throw new RequestFault('wikibase answered 500');
    return kb.itemsByTitle(titles);
  };
  return { ...pipeline, server, ports: { ...pipeline.ports, kb: { ...kb, itemsByTitle } } };
}

test('refresh reads the other pages, keeps the failing one as it was, and says so at its end', async () => {
  const { ports, server, letters } = await open();
  await ports.models.adopt(modelFiles());
  const epochs = async () =>
    (await ports.graph.query('MATCH (p:Page) RETURN p.epoch AS epoch ORDER BY p.id')).map(
      ({ epoch }) => epoch,
    );
  const run = () => lastValueFrom(refresh(ports, () => true).pipe(toArray()));

  await expect(run()).rejects.toThrow('Page w:1 could not be read again: wikibase answered 500');
  expect([await epochs(), await letters()]).toEqual([[0, 1, 1], []]);
  server.isMended = true;
  await run();
  expect(await epochs()).toEqual([1, 1, 1]);
});

test('relabel goes on to the other pages and verdicts, and labels the failing one at its next start', async () => {
  const { ports, server, letters } = await open();
  const verdict = (...pages: string[]) => {
    const hashes = { fact: 'f', subject: 's', property: 'P1', value: 'v', qualifiers: [], sentences: [] };
    return message(
      'f',
      JSON.stringify({ v: 1, at: '', verdict: 'rejected', ...hashes, pages } satisfies VerdictMessage),
    );
  };
  await ports.log.append('verdicts', [verdict('w:1', 'w:2'), verdict('w:3')]);
  async function labelled() {
    const before = (await collect(ports.log.scan('groups'))).length;
    await lastValueFrom(relabel(ports, () => true).pipe(toArray()));
    return (await collect(ports.log.scan('groups')))
      .slice(before)
      .map(({ key }) => key)
      .sort();
  }

  expect(await labelled()).toEqual(['w:2', 'w:3']);
  expect([await letters(), (await ports.log.progress('verdicts', BUILDERS)).lag]).toEqual([[], 0]);
  server.isMended = true;
  expect(await labelled()).toEqual(['w:1', 'w:2']);
  expect(await labelled()).toEqual([]);
});
