import { composed } from '../../src/core/unicode.js';
import type { XmlElement } from './xml-elements.js';
import { SiteInfo } from './xml-site.js';

interface DumpPage {
  site: SiteInfo;
  id?: string;
  title?: string;
  ns?: string;
}

/** A `<revision>`, as it is written. */
export interface DumpRevision {
  page: DumpPage;
  line: number;
  id?: string;
  timestamp?: string;
  model?: string;
  /** That of the main slot. */
  text?: XmlElement;
}

export type DumpEvent = DumpRevision | 'page-end';

/** As MediaWiki spells a title, which a dump that was edited by hand may not. */
const spelled = (text: string): string =>
  composed(text)
    .replace(/[\s_]+/g, ' ')
    .trim();

/** Gathers a dump's elements into its revisions, and marks the end of each page. */
export async function* gatherRevisions(batches: AsyncIterable<XmlElement[]>): AsyncGenerator<DumpEvent> {
  let site = new SiteInfo();
  let page: Omit<DumpPage, 'site'> = {};
  let revision: Omit<DumpRevision, 'page' | 'line'> = {};
  for await (const batch of batches) {
    for (const element of batch) {
      const { path, line, text } = element;
      const [, pageField] = /^page\/(id|title|ns)$/.exec(path) ?? [];
      const [, revisionField] = /^page\/revision\/(id|timestamp|model)$/.exec(path) ?? [];
      if (pageField) page = { ...page, [pageField]: spelled(text) || undefined };
      else if (revisionField) revision = { ...revision, [revisionField]: text.trim() || undefined };
      else if (path === 'page/revision/text') revision.text = element;
      else if (path === 'page/revision') {
        yield { ...revision, page: { ...page, site }, line };
        revision = {};
      } else if (path === 'page') {
        yield 'page-end';
        page = {};
      } else if (path === 'mediawiki') site = new SiteInfo();
      else if (path.startsWith('siteinfo/')) site.note(element);
    }
  }
}

export function isHidden({ text }: DumpRevision): boolean {
  return text?.attributes.deleted !== undefined;
}

/** Special:Export may list the newest first. One with no timestamp wins, so that it is refused and not lost. */
function newer(held: DumpRevision | undefined, next: DumpRevision): DumpRevision {
  if (!held) return next;
  const age = Date.parse(next.timestamp ?? '') - Date.parse(held.timestamp ?? '');
  return (age === 0 ? Number(next.id) - Number(held.id) : age) < 0 ? held : next;
}

export async function* latestOfEachPage(events: AsyncIterable<DumpEvent>): AsyncGenerator<DumpRevision> {
  let latest: DumpRevision | undefined;
  for await (const event of events) {
    if (event === 'page-end' && latest) yield latest;
    latest = event === 'page-end' ? undefined : newer(latest, event);
  }
}

/**
 * A hidden revision becomes a suppression, which blanks its page while it is the newest. So it waits for the next
 * visible revision, and then only erases retired evidence. One suppression does that for a whole run of them.
 */
export async function* hiddenAfterVisible(events: AsyncIterable<DumpEvent>): AsyncGenerator<DumpRevision> {
  let hidden: DumpRevision | undefined;
  for await (const event of events) {
    if (event !== 'page-end' && isHidden(event)) {
      hidden = newer(hidden, event);
      continue;
    }
    if (event !== 'page-end') yield event;
    if (hidden) yield hidden;
    hidden = undefined;
  }
}
