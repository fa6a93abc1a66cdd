import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { click, eventually, holdBack, sees, textsOf, type Site } from './site.js';
import { FACTS, VILLAGES } from './small-graph.js';

const { born, studied, served, works, bare, dated } = FACTS;
const WAITING = VILLAGES + 7;

const marks = (page: Page) => textsOf(page, '.list .badge');
const claim = (page: Page) => async () => (await textsOf(page, '.claim')())[0];
async function press(page: Page, keys: string) {
  for (const key of keys) await page.keyboard.press(key);
}

export function reviewOnEitherStore({ open, ask, verdicts }: Site) {
  test('Review shows what Wikidata holds, which qualifiers are new, and progress, and keeps its place on Back', async () => {
    const page = await open('review');
    await eventually(textsOf(page, '.held div')).toEqual(['place of birth Brackwater']);
    await press(page, 'r');
    await eventually(textsOf(page, 'article > .qualifiers li')).toEqual([
      'academic degree doctorate New',
      'end time 1903',
    ]);
    await sees(page, `1 of ${WAITING} judged`);
    await press(page, 'j');
    await page.getByRole('link', { name: 'Aldo Venn' }).click();
    await sees(page, 'As a qualifier');
    await page.goBack();
    await sees(page, `1 of ${WAITING} judged`);
    expect(await claim(page)()).toBe('Runa Holm position held Mayor of Lunsby');
    expect(await verdicts()).toEqual({ [born.id]: 'rejected' });
  });

  test('one key marks every reading that it rejects, Undo works after a reload and after more, and C clears', async () => {
    const page = await open(`review?fact=${works.id}`);
    await sees(page, 'joined');
    await press(page, 'ar');
    await eventually(marks(page)).toEqual(['Accepted', 'Rejected', 'Rejected']);
    await sees(page, 'also changed 1 other reading');
    await press(page, 'n');
    await eventually(claim(page)).toContain('Village');
    await page.reload();
    await eventually(claim(page)).toContain('Village');
    const release = await holdBack(page, 'undo');
    await press(page, 'ua');
    release();
    await eventually(claim(page)).toBe('Ivo Brandt position held Mayor of Lunsby');
    expect(await verdicts()).toEqual({ [works.id]: 'accepted' });
    await click(page, 'Accepted');
    await sees(page, '1 of 1,');
    await press(page, 'c');
    await eventually(verdicts).toEqual({});
  });

  test("another reviewer's verdict stands until it is overturned on purpose, and Undo spares it", async () => {
    const page = await open('review');
    await page.locator('.held').waitFor();
    await ask('verdict', { id: born.id, verdict: 'rejected', reviewer: 'Edda' });
    await press(page, 'a');
    expect(await page.getByRole('alert').innerText()).toMatch(
      /Runa Holm, place of birth: Lunsby: Edda rejected it/,
    );
    expect(await verdicts()).toEqual({ [born.id]: 'rejected' });
    await click(page, 'Overturn it');
    await sees(page, 'overturned the verdict of Edda');
    expect(await verdicts()).toEqual({ [born.id]: 'accepted' });
    await ask('verdict', { id: born.id, verdict: 'rejected', reviewer: 'Edda' });
    await press(page, 'u');
    await page.getByRole('status').getByText('Edda rejected it').waitFor();
    expect(await verdicts()).toEqual({ [born.id]: 'rejected' });
  });
}

export function reviewInTheBrowser({ open, ask, verdicts }: Site) {
  test('typing into a control gives no verdict, and the keys work on a Russian and a Dvorak layout', async () => {
    const page = await open('review');
    await page.locator('.held').waitFor();
    await page.getByLabel('Your name').pressSequentially('Arra');
    await page.getByLabel('Property').pressSequentially('place of birth');
    await sees(page, '1 of 1,');
    await page.getByLabel('Property').selectOption('');
    await sees(page, `30 of ${WAITING},`);
    await page.keyboard.press('Escape');
    const keyboard = await page.context().newCDPSession(page);
    const typed = [
      ['о', 'KeyJ'],
      ['p', 'KeyR'],
      ['r', 'KeyO'],
      ['ф', 'KeyA'],
    ];
    for (const [key, code] of typed)
      await keyboard.send('Input.dispatchKeyEvent', { type: 'keyDown', key, code });
    await eventually(marks(page)).toEqual(['Rejected', 'Accepted']);
    expect(await verdicts()).toEqual({ [studied.id]: 'rejected', [served.id]: 'accepted' });
  });

  test('a verdict shows as done only once it is saved, and a reload while the server is busy loses none', async () => {
    const page = await open('review');
    await page.locator('.held').waitFor();
    const release = await holdBack(page, 'verdict');
    await press(page, 'aarar');
    await eventually(marks(page)).toEqual(Array(5).fill('Saving…'));
    await page.reload();
    await eventually(marks(page)).toEqual(Array(5).fill('Saving…'));
    release();
    await eventually(marks(page)).toEqual([
      'Accepted',
      'Accepted',
      'Rejected',
      'Accepted',
      'Rejected',
      'Rejected',
    ]);
    expect(Object.keys(await verdicts()).sort()).toEqual(
      [born, studied, served, works, bare, dated].map(({ id }) => id).sort(),
    );
  });

  test('a verdict that fails is named, holds the keys, and can be sent again', async () => {
    const page = await open('review');
    await page.locator('.held').waitFor();
    await page.route('**/api/verdict', (route) => route.abort(), { times: 1 });
    await press(page, 'a');
    expect(await page.getByRole('alert').innerText()).toContain('Runa Holm, place of birth: Lunsby');
    await press(page, 'r');
    expect(await marks(page)()).toEqual(['Not saved']);
    await click(page, 'Try again');
    await eventually(marks(page)).toEqual(['Accepted']);
    expect(await verdicts()).toEqual({ [born.id]: 'accepted' });
  });

  test("a clearing whose answer is lost can be sent again, and spares another's verdict", async () => {
    await ask('verdict', { id: dated.id, verdict: 'accepted', reviewer: 'Edda' });
    await ask('verdict', { id: bare.id, verdict: 'accepted', reviewer: 'Aldo' });
    const page = await open(`review?fact=${bare.id}`);
    await sees(page, 'Aldo accepted it');
    await page.route('**/api/verdict', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await press(page, 'c');
    await click(page, 'Try again');
    await sees(page, 'Edda accepted the same triple');
    expect(await verdicts()).toEqual({ [bare.id]: 'accepted', [dated.id]: 'accepted' });
  });

  test('the teaching order goes on with the facts that it has not shown', async () => {
    const page = await open('review?order=teaching');
    const first = (await ask('queue', { order: 'teaching' })).facts;
    const second = (await ask('queue', { order: 'teaching', shown: first.map(({ id }) => id) })).facts;
    const listed = textsOf(page, '.list bdi:first-child');
    await eventually(listed).toEqual(first.map(({ subject }) => subject.label));
    await press(page, 'n');
    await eventually(listed).toEqual(second.map(({ subject }) => subject.label));
  });
}
