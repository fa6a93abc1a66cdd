import { expect, test } from 'vitest';
import { RECIPES } from '../../../src/graph/browse/cookbook.js';
import {
  click,
  clickDrawn,
  eventually,
  holdBack,
  labelsDrawn,
  openAsStranger,
  sees,
  textsOf,
  type Site,
} from './site.js';
import { FACTS } from './small-graph.js';

export function queryOnEitherStore({ open }: Site) {
  test("a query's paths are drawn, as edges or as the cookbook's names, and its rows come in pages", async () => {
    const page = await open('query?recipe=paths&p.one=Edda+Lind&p.other=Runa+Holm&run=yes');
    await eventually(labelsDrawn(page, 'nodes')).toEqual(['Dale College', 'Edda Lind', 'Runa Holm']);
    const run = async (cypher: string) => {
      await page.getByLabel('Cypher').fill(cypher);
      await page.keyboard.press('Control+Enter');
    };
    await run("MATCH p = (:Entity {id: 'Q1'})-[:RELATED*2..2]->(:Entity {id: 'Q12'}) RETURN p");
    await eventually(labelsDrawn(page, 'nodes')).toEqual(['Lunsby', 'Runa Holm', 'Velmark']);
    await clickDrawn(page, 'edges', 'place of birth');
    await eventually(() => page.url()).toContain(FACTS.born.id);
    await sees(page, 'was born in');

    await run("MATCH p = (:Entity {id: 'Q3'})-[:EDUCATED_AT]->() RETURN p");
    await eventually(labelsDrawn(page, 'nodes')).toEqual(['Dale College', 'Edda Lind']);

    await run('UNWIND range(1, 1002) AS i RETURN i');
    await page.locator('.pager button:last-child').click();
    await eventually(textsOf(page, 'td')).toEqual(['1001', '1002']);
    await run('MATCH (f:Fact) DELETE f');
    expect(await page.getByRole('alert').textContent()).toContain('refuses to write');
  });

  test("a recipe opens with this graph's values, and without a limit on its rows", async () => {
    const page = await open('query');
    await click(page, /Which facts does Wikidata lack/);
    await eventually(() => page.getByLabel('$property').inputValue()).toMatch(/^P\d+$/);
    expect(await page.getByLabel('Cypher').inputValue()).not.toContain('LIMIT');
    await click(page, /Who held an office/);
    await eventually(() => page.getByLabel('$office').inputValue()).toBe('Mayor of Lunsby');
    await page.getByLabel('$day').fill('5 May 1912');
    await page.keyboard.press('Enter');
    await eventually(textsOf(page, 'td')).toEqual(['Runa Holm', '1910-01-01', '1918-12-31', 'Aldo Venn']);
  });
}

export function queryInTheBrowser({ open }: Site) {
  test("one's own query outlasts a reload, a recipe and another view, and a comment hides no parameter", async () => {
    const page = await open('query');
    const cypher = "// Runa's $age\nRETURN $word AS said, 'a $string' AS other";
    await page.getByLabel('Cypher').fill(cypher);
    await page.getByLabel('$word').fill('hello & #bye');
    expect(await page.locator('.console input').count()).toBe(1);
    await click(page, /^Run/);
    await eventually(() => page.url()).toContain('run=yes');
    await page.reload();
    await eventually(textsOf(page, 'td')).toEqual(['hello & #bye', 'a $string']);

    await openAsStranger(page);
    expect(await page.getByLabel('$word').inputValue()).toBe('hello & #bye');
    expect(await page.getByRole('button', { name: /^Run/ }).innerText()).not.toContain('Running');
    expect(await page.locator('td').count()).toBe(0);

    await page.getByLabel('Cypher').fill('RETURN 1 AS neverRun');
    await click(page, RECIPES[0]!.question);
    await click(page, 'RETURN 1 AS neverRun');
    await page.getByRole('link', { name: 'Explore' }).click();
    await page.getByRole('link', { name: 'Query' }).click();
    expect(await page.getByLabel('Cypher').inputValue()).toBe('RETURN 1 AS neverRun');
  });

  test('a retracted fact is drawn marked', async () => {
    const cypher = "MATCH (f:Fact) WHERE f.status <> 'active' RETURN f";
    const page = await open(`query?${new URLSearchParams({ cypher })}`);
    await click(page, /^Run/);
    await eventually(labelsDrawn(page, 'edges')).toEqual(['place of birth\n(retracted)']);
  });

  test("another's Cypher still waits to be run after a recipe and Back", async () => {
    const page = await open('query?cypher=RETURN+1+AS+theirs&run=yes');
    await holdBack(page, 'query');
    await click(page, RECIPES[0]!.question);
    await page.goBack();
    await eventually(() => page.getByLabel('Cypher').inputValue()).toBe('RETURN 1 AS theirs');
    expect(await page.getByRole('button', { name: /^Run/ }).innerText()).not.toContain('Running');
  });

  test("a slow query's rows never appear under the next question", async () => {
    const page = await open('query?recipe=properties');
    const release = await holdBack(page, 'query');
    await click(page, /^Run/);
    await sees(page, 'Running…');
    await click(page, /What was retracted/);
    const late = page.waitForResponse('**/api/query');
    release();
    await (await late).finished();
    await page.evaluate(() => new Promise(requestAnimationFrame));
    expect(await page.locator('td').count()).toBe(0);
    await click(page, /^Run/);
    await eventually(textsOf(page, 'td')).toContain('Istrel');
  });
}
