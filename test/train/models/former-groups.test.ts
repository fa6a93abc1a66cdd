import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openLocalState } from '../../../connectors/embedded/local-state.js';
import { pack, unpack } from '../../../schemas/codec.js';
import { GroupsMessage } from '../../../schemas/groups.js';
import { withWiring } from '../../../src/app/wiring.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { purge } from '../../../src/graph/erasure/purge.js';
import { hasFormerGroups, readGroups } from '../../../src/train/models/format-1.js';
import { collect } from '../../connectors/log.contract.js';
import { firstRelease } from '../../support/first-release.js';
import { scratchFolder } from '../../support/scratch.js';

test('a purge overwrites groups of format 1, and the training buffer keeps none', async () => {
  await withWiring({ data: firstRelease().data }, SILENT, async (wiring) => {
    const [log, { buffer }] = [await wiring.log(), wiring.localState()];
    const kinds = async () =>
      (await collect(log.scan('groups')))
        .filter(({ key }) => key === 'samplewiki:3')
        .map(({ value }) => readGroups(value).version.kind);
    expect([await kinds(), buffer.sample()]).toEqual([['edit'], []]);
    await purge({ log, graph: await wiring.graphReader(), buffer, caches: [] }, 'samplewiki:3');
    expect(await kinds()).toEqual(['suppress', 'suppress']);
  });
});

test('removals of format 1 still bar older versions, from the buffer and from the topic', () => {
  const { buffer, close } = openLocalState(join(firstRelease().data, 'state.sqlite'));
  onTestFinished(close);
  const version = { timestamp: '2020-01-01T00:00:00.000Z', revisionId: '1', kind: 'edit', epoch: 0 } as const;
  const message = (pageId: string) => ({ page: { source: 'samplewiki', pageId }, version });
  buffer.put(readGroups(pack({ ...message('200'), v: 1, version: { ...version, kind: 'suppress' } })));
  for (const pageId of ['31', '200', '201'])
    buffer.put({ ...message(pageId), v: 2, groups: { sentences: [], things: [], labels: [] } });
  expect(buffer.sample().map((bytes) => unpack(GroupsMessage, bytes).page.pageId)).toEqual(['201']);
});

test('a log that never had a model shows its age by its groups', async () => {
  const hasFormer = (data: string) =>
    withWiring({ data }, SILENT, async (wiring) => hasFormerGroups(await wiring.log()));
  expect([await hasFormer(firstRelease().data), await hasFormer(scratchFolder())]).toEqual([true, false]);
});
