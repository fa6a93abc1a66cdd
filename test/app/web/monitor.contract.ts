import { expect, onTestFinished, test } from 'vitest';
import { digest } from '../../../src/core/identity.js';
import { sendDeadLetter } from '../../../src/log/dead-letters.js';
import { countsOf } from '../../../src/monitor/activity.js';
import { storeSamples } from '../../../src/monitor/filter-samples.js';
import { roundReport } from '../../support/models.js';
import { click, eventually, holdBack, sees, startServer, textsOf, type Site } from './site.js';
import { FACTS, smallGraph } from './small-graph.js';

const message = (value: object) => [{ key: '', value: Buffer.from(JSON.stringify(value)) }];

export function monitorOnEitherStore({ open, ask }: Site) {
  test("the monitor counts the graph's pages, and its facts by their standing", async () => {
    await ask('verdict', { id: FACTS.works.id, verdict: 'rejected' });
    const figures = textsOf(await open('monitor'), '.figures dd');
    const facts = new Set(smallGraph().flatMap(({ facts }) => facts.map(({ id }) => id)));
    const pages = new Set(smallGraph().map(({ page }) => page.title));
    await eventually(async () => (await figures()).slice(0, 3)).toEqual([
      `${facts.size - 1}`,
      '1 of them rejected, 1 retracted',
      `${pages.size}`,
    ]);
  });
}

export function monitorInTheBrowser({ open, server }: Site) {
  test('a run is green only while it reports, and while its server answers', async () => {
    const report = (secondsAgo: number) => {
      const at = new Date(Date.now() - 1000 * secondsAgo).toISOString();
      return server().log.append(
        'activity',
        message({ v: 1, at, worker: 'run-1', totals: countsOf(() => 0), lag: 0 }),
      );
    };
    await report(45);
    const page = await open('monitor');
    const light = textsOf(page, '.health');
    await eventually(light).toEqual(['Silent']);
    await sees(page, /Nothing has been heard from run-1/);
    await report(0);
    await page.reload();
    await eventually(light).toEqual(['Running']);
    await holdBack(page, 'health');
    const haste = await page.addInitScript(() => {
      const timeout = AbortSignal.timeout.bind(AbortSignal);
      AbortSignal.timeout = (ms) => timeout(ms / 50);
    });
    onTestFinished(() => haste.dispose());
    await page.reload();
    await eventually(light).toEqual(['Unreachable']);
  });

  test("the filter's table has names and counts, the highest rate first, and a rate opens its sentences", async () => {
    const { log } = server();
    const sample = (text: string, dropped: boolean) =>
      ({
        agent: 'main',
        property: 'P19',
        page: 'wiki:runa',
        sentence: digest(text),
        score: 0.5,
        dropped,
      }) as const;
    const samples = await storeSamples(log, [
      sample('Runa Holm was born in 1880.', true),
      sample('Runa Holm was born in Lunsby.', false),
    ]);
    const filter = [
      { property: 'P69', seen: 900, dropped: 90 },
      { property: 'P26', seen: 10, dropped: 4 },
      { property: 'P19', seen: 40, dropped: 10 },
    ];
    const round = { ...roundReport(false), filter, samples };
    await log.append('models', message({ v: 2, epoch: 0, at: new Date().toISOString(), round }));
    await sendDeadLetter(log, { file: 'in.jsonl', line: 2 }, 'it is no JSON', '{');
    const page = await open('monitor');
    await eventually(textsOf(page, '.rates tbody tr')).toEqual([
      'spouse P26 40% 4 of 10',
      'place of birth P19 25% 10 of 40',
      'educated at P69 10% 90 of 900',
    ]);
    await sees(page, 'in.jsonl line 2');
    expect(await page.locator('canvas').count()).toBe(4);
    await click(page, /^25%/);
    await eventually(() => page.url()).toContain('property=P19');
    await page.reload();
    await page.getByRole('region', { name: 'Dropped' }).getByText('born in 1880').waitFor();
    await page.getByRole('region', { name: 'Kept' }).getByText('born in Lunsby').waitFor();
    await click(page, 'Supplementary agent');
    await sees(page, 'This agent has judged nothing yet');
  });

  test('a wrong token is refused in words, each empty view says what to do, and so does a server that is gone', async () => {
    const token = 'a-token-for-the-tests';
    const empty = await startServer({}, token);
    onTestFinished(empty.close);
    const page = await open('monitor', empty.url);
    await page.getByLabel('Token').fill('not-the-token-at-all');
    await click(page, 'Open');
    await sees(page, "That is not this server's token");
    await page.getByLabel('Token').fill(token);
    await click(page, 'Open');
    await sees(page, 'Nothing has been read yet');
    const advice = { Explore: 'The graph has no fact yet', Review: 'No such fact waits', Query: 'Cookbook' };
    for (const [name, text] of Object.entries(advice)) {
      await page.getByRole('link', { name }).click();
      await sees(page, text);
    }
    await click(page, /Who took a degree/);
    await sees(page, 'This graph has no fact of the kind');
    await empty.close();
    await page.getByRole('link', { name: 'Explore' }).click();
    await sees(page, 'start "factstream serve"');
  });
}
