import { expect, test } from 'vitest';
import {
  click,
  clickDrawn,
  drawn,
  eventually,
  labelsDrawn,
  openAsStranger,
  sees,
  textsOf,
  type Site,
} from './site.js';
import { FACTS, LONG_NAME, MARKUP, REPEATS, VILLAGES } from './small-graph.js';

export function exploreOnEitherStore({ open }: Site) {
  test('Explore opens on the best-connected entities, and pages names, facts and evidence', async () => {
    const page = await open('explore');
    const names = textsOf(page, '.names a');
    await eventually(async () => (await names()).slice(0, 2)).toEqual(['Velmark', 'Runa Holm']);
    await page.getByRole('searchbox').fill('village');
    await eventually(async () => (await names())[0]).toBe('Village 10');
    await page.getByLabel('Pages of entities').getByText('Next').click();
    await sees(page, `31–60 of ${VILLAGES} entities`);
    expect((await names()).at(-1)).toBe('Village 69');

    await page.getByRole('searchbox').fill('q12');
    await page.locator('.names').getByRole('link', { name: 'Velmark' }).click();
    await sees(page, `1–50 of ${VILLAGES + 1} facts`);
    await eventually(() => page.title()).toBe('Velmark · factstream');
    await sees(page, `1–12 of ${REPEATS} passages`);
    await page.getByLabel('Pages of passages').getByText('Next').click();
    await eventually(() => page.locator('.evidence').count()).toBe(REPEATS - 12);
    const subjects = textsOf(page, 'tbody td:first-child');
    const first = await subjects();
    await page.getByLabel('Pages of facts').getByText('Next').click();
    await sees(page, `51–61 of ${VILLAGES + 1} facts`);
    expect(new Set([...first, ...(await subjects())]).size).toBe(VILLAGES + 1);
  });

  test('a predecessor leads on to its fact, and history names, links and dates the edit that removed one', async () => {
    const page = await open(`explore/Q1?fact=${FACTS.vandalised.id}`);
    const retraction = page.locator('.history .retracted');
    expect(await retraction.innerText()).toMatch(
      /by an edit.*\nRuna Holm, revision 102, of 1 Jan 2020, 01:42/,
    );
    expect(await retraction.getByRole('link').getAttribute('href')).toBe(
      'https://wiki.example/wiki/runa?oldid=102&diff=prev',
    );
    await page.getByRole('link', { name: 'Aldo Venn' }).click();
    await sees(page, 'As a qualifier');
    await eventually(textsOf(page, 'article mark')).toEqual([
      'Runa Holm',
      'Aldo Venn',
      'Mayor of Lunsby',
      '1910',
      '1918',
    ]);
  });

  test('the graph expands a neighbour in place, filters by property and date, and keeps whole names', async () => {
    const page = await open('explore/Q1?form=graph');
    const nodes = labelsDrawn(page, 'nodes');
    await eventually(nodes).toEqual([
      '1880',
      'Dale College',
      'Lunsby',
      'Mayor of Lunsby',
      'Runa Holm',
      LONG_NAME,
    ]);
    const places = async () =>
      (await drawn(page, 'nodes')).map(({ position: { x, y } }) => [x, y].map(Math.round));
    const before = await places();
    await clickDrawn(page, 'nodes', 'Dale College');
    await eventually(nodes).toContain('Edda Lind');
    expect((await places()).slice(0, before.length)).toEqual(before);
    await clickDrawn(page, 'edges', 'educated at');
    await sees(page, 'went to');

    await page.reload();
    await eventually(nodes).toContain('Edda Lind');
    await page.getByLabel('Date').fill('1912');
    await page.keyboard.press('Enter');
    await eventually(labelsDrawn(page, 'edges')).toEqual([
      'date of birth',
      'educated at',
      'place of birth',
      'position held\n1910 to 1918',
    ]);
    await page.getByLabel('Property').selectOption('P39');
    await eventually(nodes).toEqual(['Mayor of Lunsby', 'Runa Holm']);
    await page.getByLabel('Date').fill('some day');
    await page.keyboard.press('Enter');
    expect(await page.getByRole('alert').innerText()).toContain('some day');
  });

  test('a question in plain words gives ranked facts with their sentences', async () => {
    const page = await open('explore/Q2');
    await page.getByRole('searchbox').fill('where did runa holm go to college?');
    expect(await page.locator('.answers button').first().innerText()).toMatch(
      /educated at Dale College.*left Dale/s,
    );
    await page.getByRole('searchbox').fill('Zebulon Quill');
    await sees(page, 'names nothing in the graph');
    await page.goBack();
    await eventually(() => page.title()).toBe('Ivo Brandt · factstream');
  });
}

export function exploreInTheBrowser({ open, ask }: Site) {
  test('the address holds the form, the filters and the chosen fact, through a copy and through Back', async () => {
    const page = await open('explore/Q1');
    await click(page, 'Timeline');
    await page.getByLabel('Show rejected facts').check();
    await click(page, /Mayor of Lunsby, 1910 to 1918/);
    await eventually(() => page.url()).toContain(FACTS.served.id);
    await page.getByRole('article').getByRole('link', { name: 'Aldo Venn' }).click();
    await sees(page, 'As a qualifier');
    for (const comeBack of [() => page.goBack(), () => openAsStranger(page)]) {
      await comeBack();
      await eventually(textsOf(page, '.timeline [aria-pressed=true]')).toEqual([
        'position held Mayor of Lunsby, 1910 to 1918',
      ]);
      expect(await page.getByLabel('Show rejected facts').isChecked()).toBe(true);
    }
  });

  test('a rejected fact shows only if asked, and then marked in each form; an open term runs on', async () => {
    await ask('verdict', { id: FACTS.works.id, verdict: 'rejected' });
    const page = await open('explore/Q1');
    await sees(page, 'Dale College');
    expect(await page.getByText(LONG_NAME).count()).toBe(0);
    await page.getByLabel('Show rejected facts').check();
    await page.getByRole('row', { name: /Royal Institute.*Rejected/ }).waitFor();
    await click(page, 'Timeline');
    const bar = page.getByRole('button', { name: /from 1920 Rejected/ }).locator('i');
    const [term, axis] = [(await bar.boundingBox())!, (await page.locator('.axis').boundingBox())!];
    expect(term.x + term.width).toBeCloseTo(axis.x + axis.width, 0);
    expect(term.width).toBeGreaterThan(axis.width / 10);
    await click(page, 'Graph');
    await eventually(labelsDrawn(page, 'edges')).toContain('employer\nfrom 1920\n(rejected)');
  });

  test("a badge names Wikidata only for a fact with Wikidata's ids", async () => {
    for (const [id, badge] of [
      ['Q10', 'In Wikidata'],
      ['local:mrs-holm', 'In the knowledge base'],
    ])
      await eventually(textsOf(await open(`explore/${id}`), 'article .badge')).toEqual([badge]);
  });

  test("a wiki's markup stays text, and its addresses are no links", async () => {
    const page = await open('explore?q=<img');
    await page.getByRole('link', { name: MARKUP, exact: true }).first().click();
    await sees(page, 'revision 105');
    expect(await page.locator('main img, blockquote b, a[href^=javascript]').count()).toBe(0);
  });
}
