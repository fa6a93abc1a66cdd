import { parsePage, type ParsedPage } from '../../graph/page-steps.js';
import { UsageError } from '../../core/ports/errors.js';
import type { KnowledgeBase } from '../../core/ports/knowledge-base.js';
import type { Wiki } from '../../core/ports/wiki.js';
import { parseRevision } from '../../parse/revision.js';

/** A page as the wiki has it now, through redirects. */
export async function* readWikiPage(
  wiki: Wiki,
  asked: string,
  kb: KnowledgeBase,
): AsyncGenerator<ParsedPage> {
  const { id: source } = await wiki.identify();
  const subjectAsOf = new Date().toISOString();
  const page = (await wiki.find([asked])).get(asked);
  if (!page) throw new UsageError(`${source} has no page "${asked}": check its spelling and its capitals`);
  const { pageId, revisionId, title, url, item = '' } = page;
  const revision = (await wiki.revisions([revisionId])).get(revisionId);
  if (revision?.text === undefined) throw new Error(`${source} does not give the text of "${title}"`);
  const subject = (await kb.subjects(item ? [item] : [], subjectAsOf)).get(item)?.id;
  const fields = { source, pageId, revisionId, title, url, subject, subjectAsOf, ...revision };
  yield parsePage(parseRevision(JSON.stringify(fields)));
}
