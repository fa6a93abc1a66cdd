import { expect, test } from 'vitest';
import { click, clickDrawn, eventually, labelsDrawn, sees, textsOf, type Site } from './site.js';

/** Each change has the model read the page again. */
const READING = { timeout: 120_000 };

export function mendInTheBrowser({ open }: Site) {
  test("a neighbour's fact is corrected in the graph and another added, a refusal keeps the form, and Undo takes one back", async () => {
    const page = await open('explore/Q24?form=graph&open=Q5');
    const [dialog, rows] = [page.getByRole('dialog'), textsOf(page, 'td.property, td.value')];
    await clickDrawn(page, 'edges', 'place of birth');
    await sees(page, 'and died in');
    await click(page, 'Correct…');
    await dialog.getByLabel('Value').fill('Atlantis');
    await click(page, 'Save');
    expect(await dialog.getByRole('alert').innerText(READING)).toContain('Atlantis');
    await dialog.getByLabel('Value').fill('Brackwater');
    await click(page, 'Save');
    await sees(page, 'Corrected to “Sten Orm, place of birth: Brackwater”');
    await eventually(labelsDrawn(page, 'nodes')).toContain('Brackwater');
    expect(await labelsDrawn(page, 'nodes')()).not.toContain('Istrel');
    await page.getByLabel('Expanded').getByRole('link').click();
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

  test('an expanded neighbour follows a merge and its Undo, and can be collapsed under its new name', async () => {
    const page = await open('explore/Q1?form=graph&open=local:mrs-holm');
    const [dialog, nodes] = [page.getByRole('dialog'), labelsDrawn(page, 'nodes')];
    await eventually(nodes).toEqual(expect.arrayContaining(['Runa Holm', 'Mrs Holm']));
    await click(page, 'Merge…');
    await dialog.getByRole('radio', { name: /Mrs Holm/ }).check();
    await click(page, 'Save');
    await eventually(nodes).not.toContain('Mrs Holm');
    await click(page, 'Collapse Runa Holm');
    await eventually(() => page.url()).not.toContain('open=');
    await click(page, 'Undo');
    await eventually(nodes).not.toContain('Istrel Ferries');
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
