import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { serve } from '../../../src/app/cli/serving.js';
import type { Settings } from '../../../src/app/settings.js';
import { Wiring } from '../../../src/app/wiring.js';
import type { Graph } from '../../../src/core/ports/graph.js';
import type { Log } from '../../../src/core/ports/log.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { pairStores } from '../../../src/graph/pairing.js';
import { ModelRegistry } from '../../../src/train/models/registry.js';
import { program } from '../../support/programs.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';
import { DUMP, smallGraph } from './small-graph.js';

export const executablePath = program('chromium');
const PATIENCE_MS = 30_000;

export interface Server {
  url: string;
  log: Log;
  graph: Graph;
  close(): Promise<void>;
}

/** Serves an empty graph from this process. */
export async function startServer(settings: Settings = {}, token?: string): Promise<Server> {
  let url = '';
  const logger = { ...SILENT, info: (line: string) => void (url = /http:\S+/.exec(line)?.[0] ?? url) };
  const wiring = new Wiring({ data: scratchFolder(), ...settings }, logger);
  const stores = { log: await wiring.log(), graph: await wiring.graph() };
  await pairStores({ ...stores, models: new ModelRegistry(stores.log) }, SILENT);
  await wiring.knowledge.wikidata('adopt');
  await serve(wiring, stores, { host: '127.0.0.1', port: 0, stallSeconds: 300, token });
  return { url, ...stores, close: () => wiring.close() };
}

const forget = (page: Page) =>
  page.evaluate(() => [localStorage, sessionStorage].forEach((one) => one.clear()));

/** Opens the page's address as a link that someone else was sent. */
export async function openAsStranger(page: Page) {
  await forget(page);
  await page.reload();
}

export type Site = ReturnType<typeof useSite>;

/** One server with the small graph, and one browser, for all the tests of a file. Each starts with no verdict. */
export function useSite(settings: Settings = {}) {
  let [server, browser, page] = [] as unknown as [Server, Browser, Page];
  let loads = 0;
  const faults: string[] = [];

  async function ask(name: string, input: object = {}) {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(input),
    };
    return (await fetch(`${server.url}api/${name}`, init)).json();
  }

  /** The facts that have a verdict in the graph, by id. */
  async function verdicts() {
    const rows = await server.graph.select(
      'MATCH (f:Fact) WHERE f.verdict IS NOT NULL RETURN f.id AS id, f.verdict AS verdict',
    );
    return Object.fromEntries(rows.map(({ id, verdict }) => [id, verdict]));
  }

  /** A test fails on any script error, dialog, breach of the content policy, or request to another site. */
  async function newPage() {
    // Nobody looks at its pixels, and drawing them takes time.
    const made = await browser.newPage({ locale: 'en-GB', timezoneId: 'UTC', deviceScaleFactor: 0.25 });
    made.setDefaultTimeout(PATIENCE_MS);
    made.on('pageerror', ({ message }) => faults.push(message));
    made.on('dialog', (dialog) =>
      dialog.type() === 'beforeunload' ? dialog.accept() : faults.push(dialog.message()),
    );
    made.on('console', (line) => line.text().includes('Content Security') && faults.push(line.text()));
    made.on(
      'request',
      (request) => request.url().startsWith('http://127.0.0.1:') || faults.push(request.url()),
    );
    return made;
  }

  /** Loads the page afresh, in the one tab, since a new tab takes longer than most tests. */
  async function open(view: string, url = server.url) {
    await page.goto(`${url}?${++loads}#/${view}`);
    return page;
  }

  beforeAll(async () => {
    server = await startServer({ wikidata: scratchFile('dump.jsonl', DUMP), ...settings });
    await server.graph.writePages(smallGraph());
    const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--disable-gpu'];
    browser = await chromium.launch({ executablePath, args });
    page = await newPage();
  });
  afterEach(async () => {
    await page.unrouteAll({ behavior: 'ignoreErrors' });
    await forget(page);
    for (const id of Object.keys(await verdicts())) await ask('verdict', { id, verdict: null });
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), server?.close()]));
  return { open, ask, verdicts, server: () => server };
}

export const eventually = <T>(read: () => T | Promise<T>) =>
  expect.poll(read, { timeout: PATIENCE_MS, interval: 100 });
export const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
export const click = (page: Page, name: string | RegExp) =>
  page.getByRole('button', { name }).first().click();
export const textsOf = (page: Page, selector: string) => async () =>
  (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());

/** Keeps the page's calls of a route from the server, until the function that it gives is called. */
export async function holdBack(page: Page, name: string) {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(`**/api/${name}`, (route) => released.then(() => route.continue()).catch(() => undefined));
  return release;
}

interface Drawn {
  label: string;
  classes: string[];
  /** Its place in the layout, and on the screen. */
  position: { x: number; y: number };
  screen: { x: number; y: number };
}

/** What Cytoscape.js has drawn on its canvas. */
export function drawn(page: Page, group: 'nodes' | 'edges'): Promise<Drawn[]> {
  return page.locator('.network').evaluate((box, group) => {
    const { left, top } = box.getBoundingClientRect();
    return (box['_cyreg']?.cy[group]() ?? []).map((one) => {
      const { x, y } = one.isNode() ? one.renderedPosition() : one.renderedMidpoint();
      const screen = { x: left + x, y: top + y };
      return { label: one.data('label'), classes: one.classes(), position: one.position(), screen };
    });
  }, group);
}

export const labelsDrawn = (page: Page, group: 'nodes' | 'edges') => async () =>
  (await drawn(page, group)).map(({ label }) => label).sort();

export async function clickDrawn(page: Page, group: 'nodes' | 'edges', label: string) {
  await eventually(labelsDrawn(page, group)).toContain(label);
  await page.locator('.network').scrollIntoViewIfNeeded();
  // The canvas learns of its new place and contents only with a frame.
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const { x, y } = (await drawn(page, group)).find((one) => one.label === label)!.screen;
  await page.mouse.click(x, y);
}
