import { describe, expect, test } from 'vitest';
import { exploreInTheBrowser, exploreOnEitherStore } from './explore.contract.js';
import { mendInTheBrowser, mendOnEitherStore } from './mend.contract.js';
import { monitorInTheBrowser, monitorOnEitherStore } from './monitor.contract.js';
import { queryInTheBrowser, queryOnEitherStore } from './query.contract.js';
import { reviewInTheBrowser, reviewOnEitherStore } from './review.contract.js';
import { click, eventually, executablePath, sees, textsOf, useSite } from './site.js';

describe.skipIf(!executablePath)('the web page, in Chromium', () => {
  const site = useSite();
  exploreOnEitherStore(site);
  exploreInTheBrowser(site);
  queryOnEitherStore(site);
  queryInTheBrowser(site);
  reviewOnEitherStore(site);
  reviewInTheBrowser(site);
  monitorOnEitherStore(site);
  monitorInTheBrowser(site);
  mendOnEitherStore(site);
  mendInTheBrowser(site);

  test('Read marks the entities of a pasted text, and the arguments of a fact or a near miss', async () => {
    const [page, before] = [await site.open('read'), await site.server().graph.counts()];
    const text =
      '😀 Halm AB is a shipping\ncompany based in Lunsby.\n\nRuna Holm, of Istrel, founded Halm AB in 1987 with money from Nordvik Group. Her partner, Ivo Brandt of Dale College, later moved it to Velmark, near his Brackwater works.';
    await page.getByLabel('Text').fill(text);
    await click(page, /^Read/);
    await page.locator('.marked, .failure').waitFor({ timeout: 120_000 });
    expect(await textsOf(page, 'mark.person, .failure')()).toContain('Runa Holm');
    expect(await page.locator('.marked').textContent()).toBe(text);
    await click(page, /Halm AB headquarters location Lunsby/);
    expect(await textsOf(page, 'mark.value')()).toEqual(['Lunsby']);
    const miss = page.getByRole('region', { name: 'Near misses' }).getByRole('button').first();
    await miss.click();
    expect(await textsOf(page, 'mark.value')()).toContain(await miss.locator('bdi').last().innerText());
    expect(await site.server().graph.counts()).toEqual(before);
    await page.getByLabel('Text', { exact: true }).fill('a'.repeat(10_001));
    await sees(page, 'This has 10,001 characters');
  });

  test('every view fits a phone', async () => {
    const page = await site.open('read');
    await page.setViewportSize({ width: 375, height: 700 });
    for (const view of [
      'monitor',
      'explore',
      'explore/Q1',
      'explore/Q1?form=graph',
      'query',
      'review',
      'read',
    ]) {
      await page.evaluate((view) => (location.hash = `#/${view}`), view);
      await page.locator(`nav [aria-current][href="#/${/\w+/.exec(view)}"]`).waitFor();
      await eventually(() => page.locator('[aria-busy=true]').count()).toBe(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(375);
    }
  });
});
