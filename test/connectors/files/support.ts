import { openInput } from '../../../connectors/files/input-file.js';
import type { InputSettings } from '../../../connectors/files/input-settings.js';
import type { InputItem } from '../../../src/core/ports/input.js';
import { sampleItems } from '../../support/labelled.js';
import { knowledgeBase } from '../../support/pages.js';

const kb = knowledgeBase(sampleItems);

/** All that reading a file gives: its items, what was logged, and the error that ended it. */
export async function read(path: string, settings: InputSettings = {}) {
  const [items, logged]: [InputItem[], string[]] = [[], []];
  const log = (message: string) => void logged.push(message);
  const logger = { debug: log, info: log, warn: log, error: log };
  let error: string | undefined;
  try {
    for await (const item of openInput(path, settings, { logger, kb: async () => kb }).items())
      items.push(item);
  } catch (thrown) {
    error = `${(thrown as Error).constructor.name}: ${(thrown as Error).message}`;
  }
  const revisions = items.flatMap((item) => ('revision' in item ? [item.revision] : []));
  return { items, revisions, logged, error };
}

export const SITE =
  '<siteinfo><dbname>runawiki</dbname><base>https://wiki.example/wiki/Main_Page</base></siteinfo>';

export const revision = (id: number, body = `<text>Text ${id}.</text>`) =>
  `<revision><id>${id}</id><timestamp>${2000 + id}-01-02T03:04:05Z</timestamp>` +
  `<contributor><username>Ada</username><id>999</id></contributor>${body}</revision>`;

export const page = (id: number, revisions = revision(id), head = `<title>Page ${id}</title><ns>0</ns>`) =>
  `<page>${head}<id>${id}</id>${revisions}</page>`;

export const dump = (pages: string[], site = SITE) =>
  ['<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">', site, ...pages, '</mediawiki>\n'].join(
    '\n',
  );
