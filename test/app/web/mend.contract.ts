import { expect, test } from 'vitest';
import { click, eventually, sees, textsOf, type Site } from './site.js';

/** Each change has the model read the page again. */
const READING = { timeout: 120_000 };

export function mendInTheBrowser({ open }: Site) {
  test('a fact is corrected and another added from their card, a refusal keeps the form, and Undo takes one back', async () => {
    const page = await open('explore/Q5');
    const [dialog, rows] = [page.getByRole('dialog'), textsOf(page, 'td.property, td.value')];
    await click(page, 'Correct…');
    await dialog.getByLabel('Value').fill('Atlantis');
    await click(page, 'Save');
    expect(await dialog.getByRole('alert').innerText(READING)).toContain('Atlantis');
    await dialog.getByLabel('Value').fill('Brackwater');
    await click(page, 'Save');
    await sees(page, 'Corrected to “Sten Orm, place of birth: Brackwater”');
    await eventually(rows).toEqual(['place of birth', 'Brackwater']);

    await click(page, 'Add a fact…');
    await dialog.locator('option[value="date of death"]').waitFor({ state: 'attached' });
    await dialog.getByLabel('Property').fill('date of death');
    await dialog.getByLabel('Value').fill('1950');
    await click(page, 'Save');
    await page.getByRole('row', { name: /date of death 1950.*Accepted/ }).waitFor();
    await click(page, 'Undo');
    await page.getByRole('row', { name: /date of death 1950.*Retracted/ }).waitFor();
  });
}

export function mendOnEitherStore({ open }: Site) {
  test('two entities are merged from the page of one, kept apart again, and each step is undone', async () => {
    const page = await open('explore/Q1');
    const [dialog, values] = [page.getByRole('dialog'), textsOf(page, 'td.value > a')];
    async function choose(name: RegExp) {
      await dialog.getByRole('radio', { name }).check();
      await click(page, 'Save');
    }
    await click(page, 'Merge…');
    await choose(/Mrs Holm/);
    await sees(page, 'also Mrs Holm');
    expect(await values()).toContain('Istrel Ferries');
    await click(page, 'Keep apart…');
    await choose(/Mrs Holm/);
    await eventually(values).not.toContain('Istrel Ferries');
    await click(page, 'Undo');
    await eventually(values).toContain('Istrel Ferries');
    await click(page, 'Undo');
    await eventually(values).not.toContain('Istrel Ferries');
  });
}
