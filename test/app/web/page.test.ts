import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { RECIPES } from '../../../src/graph/browse/cookbook.js';
import { factstream, linesOf, parseFacts, SAMPLE } from '../../support/cli.js';
import { program } from '../../support/programs.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';
import { demoCopy, serving } from '../../support/serving.js';

const executablePath = program('chromium');
const MARKUP = '<img src=x onerror=alert(1)>';

describe.skipIf(!executablePath)('the web page, in Chromium', () => {
  let browser: Browser;
  let data: string;
  let server: Awaited<ReturnType<typeof serving>>;

  beforeAll(async () => {
    data = await demoCopy();
    const first = JSON.parse(linesOf(SAMPLE.revisions)[0]!);
    const hostile = {
      ...first,
      pageId: 9000,
      title: MARKUP,
      url: 'javascript:alert(1)',
      text: `He was born in [[Yarrowby]] in 1850, &lt;b onclick=x&gt;they say.<ref>{{cite web|title=Lives|url=javascript:alert(1)}}</ref>`,
    };
    const input = scratchFile('in.jsonl', `${JSON.stringify(hostile)}\n{"broken":`);
    server = await serving(['run', '--follow', '--no-train', '--input', input, '--data', data]);
    browser = await chromium.launch({
      executablePath,
      args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
  }, 400_000);
  afterAll(() => Promise.all([browser?.close(), server?.stop()]));

  /** A test fails on any script error, dialog, breach of the content policy, or request to another site. */
  async function open(view: string, { url = server.url, width = 1280 } = {}) {
    const page = await browser.newPage({ viewport: { width, height: 900 } });
    const faults: string[] = [];
    page.setDefaultTimeout(60_000);
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('dialog', (dialog) => faults.push(dialog.message()));
    page.on('console', (line) => line.text().includes('Content Security') && faults.push(line.text()));
    page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(`${url}#/${view}`);
    return page;
  }
  const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
  const click = (page: Page, name: string | RegExp) => page.getByRole('button', { name }).first().click();

  test('Monitor shows the figures and dead letters, and a rate opens its sentences', async () => {
    const page = await open('monitor');
    await sees(page, /in\.jsonl line 2/);
    expect(await page.locator('canvas').count()).toBe(4);
    await page
      .getByRole('row', { name: /educated at/ })
      .getByRole('button')
      .click();
    const scoresOf = async (name: string) =>
      (await page.getByRole('region', { name }).locator('b').allTextContents()).map(Number);
    await page.getByRole('region', { name: 'Dropped' }).locator('mark').first().waitFor();
    expect(Math.max(...(await scoresOf('Dropped')))).toBeLessThanOrEqual(
      Math.min(...(await scoresOf('Kept'))),
    );
    await click(page, 'Supplementary agent');
    await sees(page, /passed over/);
  });

  test("Explore finds an entity, and shows its facts in three forms, a fact's sentences and its history", async () => {
    const page = await open('explore');
    await page.getByRole('searchbox').fill('tove nol');
    await page.getByRole('link', { name: 'Tove Noluster' }).click();
    await page
      .getByRole('row', { name: /Yarrowby/ })
      .getByRole('button')
      .click();
    await sees(page, 'Cites: Lives of Velmark, p. 188.');
    const card = page.getByRole('article');
    expect(await card.locator('.evidence').first().locator('mark').allTextContents()).toEqual([
      'Noluster',
      'Yarrowby',
    ]);
    expect(
      (await card.locator('.history li').allTextContents()).map((line) => line.replace(/.*: /, '')),
    ).toEqual(['added', 'retracted by an edit', 'added']);
    await click(page, 'Timeline');
    await click(page, /Mayor of Corvane, 1882 to 1885/);
    await card.locator('mark.qualifier', { hasText: '1885' }).first().waitFor();
    await click(page, 'Graph');
    await page.locator('svg a', { hasText: 'Oskerry Conservatory' }).click();
    await sees(page, 'As a value');
  });

  test("a wiki's markup stays text, and its addresses are no links", async () => {
    const page = await open('explore');
    await expect
      .poll(async () => (await server.ask('search', { text: '<img' })).length, { timeout: 60_000 })
      .toBe(1);
    await page.getByRole('searchbox').fill('<img');
    await page.getByRole('link', { name: MARKUP }).click();
    await sees(page, 'Cites: Lives');
    expect(await page.locator('main img, main b, a[href^=javascript]').count()).toBe(0);
  });

  test("Query runs each of the cookbook's questions, and says why it refuses a write", async () => {
    const page = await open('query');
    await click(page, /Who held an office/);
    await page.getByLabel('Cypher').press('Control+Enter');
    await page.getByRole('cell', { name: 'Tove Noluster' }).first().waitFor();
    const buttons = page.locator('.list button');
    expect(await buttons.allTextContents()).toEqual(RECIPES.map(({ question }) => question));
    for (const [i, { name, cypher, parameters }] of RECIPES.entries()) {
      const { rows } = await server.ask('query', { cypher, parameters });
      await buttons.nth(i).click();
      await click(page, /^Run/);
      await sees(page, /rows?, in [\d,]+ ms|No row matched/);
      expect(await page.locator('tbody tr').count(), name).toBe(rows.length);
    }
    await page.getByLabel('Cypher').fill('MATCH (f:Fact) DELETE f');
    await click(page, /^Run/);
    expect(await page.getByRole('alert').textContent()).toContain('refuses to write');
  });

  test('Review takes verdicts by keyboard and undoes one, and Explore shows a rejected fact only if asked', async () => {
    const [page, { facts }] = [await open('review'), await server.ask('queue')];
    await page.locator('mark.value').first().waitFor();
    for (const key of 'arjau') await page.keyboard.press(key, { delay: 30 });
    const verdicts = async () =>
      parseFacts(await factstream(['export', '--verdict', 'accepted,rejected', '--data', data])).map(
        ({ id, verdict }) => `${id} ${verdict}`,
      );
    await expect
      .poll(verdicts, { timeout: 60_000 })
      .toEqual([`${facts[0].id} accepted`, `${facts[1].id} rejected`].sort());
    await click(page, 'Teaching');
    await sees(page, 'the most instructive first');
    const first = (await server.ask('queue', { order: 'teaching' })).facts;
    const second = (await server.ask('queue', { order: 'teaching', shown: first.map(({ id }) => id) })).facts;
    const listed = () => page.locator('.list button bdi:first-child').allTextContents();
    await expect.poll(listed).toEqual(first.map(({ subject }) => subject.label));
    await page.keyboard.press('n');
    await expect.poll(listed, { timeout: 60_000 }).toEqual(second.map(({ subject }) => subject.label));
    await click(page, 'Rejected');
    await sees(page, '1 of 1,');

    await page.goto(`${server.url}#/explore/${encodeURIComponent(facts[1].subject.id)}`);
    const rejected = page.locator('tr .badge.rejected');
    await page.getByRole('button', { name: 'Timeline' }).waitFor();
    expect(await rejected.count()).toBe(0);
    await click(page, 'Show rejected facts');
    await rejected.first().waitFor();
  });

  test.each(['monitor', 'explore/Q9000000116', 'query', 'review'])('%s fits a phone', async (view) => {
    const page = await open(view, { width: 375 });
    await page.locator('.panel').first().waitFor();
    await expect.poll(() => page.locator('.loading').count(), { timeout: 60_000 }).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  });

  test('a token is asked for, each empty view says what to do, and so does a server that is gone', async () => {
    const token = 'a-token-for-the-tests';
    const empty = await serving(['run', '--follow', '--data', scratchFolder(), '--token', token]);
    onTestFinished(empty.stop);
    const page = await open('monitor', { url: empty.url });
    await page.getByLabel('Token').fill(token);
    await click(page, 'Open');
    const advice = {
      Monitor: 'Nothing has been read yet',
      Explore: 'The graph has no fact yet',
      Review: 'No such fact waits',
    };
    for (const [name, text] of Object.entries(advice)) {
      await page.getByRole('link', { name }).click();
      await sees(page, text);
    }
    expect((await empty.stop()).code).toBe(0);
    await page.getByRole('link', { name: 'Query' }).click();
    await sees(page, 'start "factstream serve"');
  });
});
