import { packAsync } from '../../schemas/codec.js';
import type { GroupsMessage, LabelledPage } from '../../schemas/groups.js';
import type { ModelFiles } from '../../schemas/model.js';
import type { PageFactsMessage } from '../../schemas/page-facts.js';
import type { Prose } from '../../schemas/prose.js';
import type { Revision } from '../../schemas/revision.js';
import type { PageRef, PageVersion } from '../../schemas/version.js';
import { TITLE, type Document } from '../core/document.js';
import { headingOf } from '../encode/input.js';
import { compareVersions, isRemoval, pageKey } from '../core/version.js';
import { labelPage, thingsOf, unlabelledPage } from '../label/label-page.js';
import { namesakesOf } from '../label/namesakes.js';
import { en } from '../lang/en/index.js';
import { link } from '../link/things.js';
import type { PageWrite } from '../core/ports/graph.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import type { Message } from '../core/ports/log.js';
import type { Reader, ReadOptions } from '../core/ports/reader.js';
import { propertyOf } from '../core/relations.js';
import { withMergedItems } from './review/joined-things.js';
import { withVerdicts } from './review/labels.js';
import type { Verdicts } from './review/verdicts.js';
import { readProse } from '../parse/prose.js';
import { NO_PROSE } from './page-nodes.js';

/** One state of a page. A deleted or suppressed one has no prose. */
export interface ParsedPage extends ReadOptions {
  page: PageRef;
  version: PageVersion;
  prose?: Prose;
}

export interface ReadPage extends ParsedPage {
  /** It is empty where the page has no prose. */
  document: Document;
}

export interface ReaderPorts {
  reader: Reader;
  kb: KnowledgeBase;
}

type Teaching = Pick<Verdicts, 'about'> & Partial<Pick<Verdicts, 'joins'>>;

export function versionOf({ timestamp, revisionId, kind, factstream }: Revision): PageVersion {
  return { timestamp, revisionId, kind, epoch: 0, ...factstream };
}

/** Of each page's revisions among these, the one that a reader of `groups` would keep. */
export function newestOfEachPage(revisions: readonly Revision[]): Set<Revision> {
  const newest = new Map<string, Revision>();
  for (const revision of revisions) {
    const held = newest.get(pageKey(revision));
    if (!held || compareVersions(versionOf(held), versionOf(revision)) <= 0)
      newest.set(pageKey(revision), revision);
  }
  return new Set(newest.values());
}

export function parsePage(revision: Revision): ParsedPage {
  const { source, pageId, title, url } = revision;
  const prose = isRemoval(revision) ? undefined : readProse(revision);
  return { page: { source, pageId, title, url }, version: versionOf(revision), prose };
}

/** The encoder knows a page's subject by its title. A text's own may be a headline, so its stated subject's comes first. */
async function titleOf(
  page: PageRef,
  { format, subject, subjectAsOf }: Prose,
  kb: KnowledgeBase,
): Promise<string | undefined> {
  if (!subject || (page.title && format === 'wikitext')) return page.title;
  const item = (await kb.subjects([subject], subjectAsOf)).get(subject);
  return item?.title ?? item?.label ?? page.title;
}

/** Encodes a page and scores its pairs, and then links its things. */
export async function readPage(
  parsed: ParsedPage,
  model: ModelFiles,
  { reader, kb }: ReaderPorts,
): Promise<ReadPage> {
  const { page, prose = NO_PROSE, isSuperseded } = parsed;
  if (!prose.sentences.length) await reader.forget?.(page);
  if (!prose.sentences.length)
    return {
      ...parsed,
      document: { page, prose, mentions: [], clusters: [], candidates: [], things: new Map() },
    };
  const titled = { ...page, title: await titleOf(page, prose, kb) };
  const encoded = await reader.read(
    model,
    { page: titled, prose: { ...prose, citations: undefined } },
    { isSuperseded },
  );
  return { ...parsed, document: await link({ ...encoded, page }, kb, en) };
}

/** The page with its distant labels, and those of reviewers. Without any, it may still teach the decoder. */
export async function groupsOf(
  read: Document,
  kb: KnowledgeBase,
  verdicts: Teaching = { about: () => [] },
): Promise<LabelledPage | undefined> {
  const { document, about: verdictsAbout } = await withMergedItems(read, verdicts, kb);
  const things = thingsOf(document);
  if (things.length < 2) return undefined;
  const statements = things.map(({ item }) => item?.statements ?? []);
  const namesakes = statements.some(({ length }) => length) ? await namesakesOf(things, kb) : undefined;
  const title = document.mentions.find(({ sentence }) => sentence === TITLE)?.text ?? headingOf(document);
  const about: Verdicts['about'] = (id) =>
    verdictsAbout(id).map((given) => ({ ...given, property: propertyOf(kb, given.property) }));
  return withVerdicts(labelPage(unlabelledPage(document, title), statements, namesakes), { about });
}

export async function groupsMessage(
  { page, version, document }: ReadPage,
  { kb, verdicts }: { kb: KnowledgeBase; verdicts: Teaching },
): Promise<Message> {
  const message: GroupsMessage = {
    v: 2,
    page,
    // Groups know no epoch, and a stored page's would outrank the same revision when it is built again.
    version: { ...version, epoch: 0 },
    groups: await groupsOf(document, kb, verdicts),
  };
  return { key: pageKey(page), value: await packAsync(message) };
}

export function pageFactsMessage({ page, version, facts }: PageWrite): Message {
  const message: PageFactsMessage = { v: 1, page, version, facts };
  return { key: pageKey(page), value: Buffer.from(JSON.stringify(message)) };
}
