import { packAside } from '../../schemas/codec.js';
import type { GroupsMessage, LabelledPage } from '../../schemas/groups.js';
import type { PageFactsMessage } from '../../schemas/page-facts.js';
import type { Prose } from '../../schemas/prose.js';
import type { Revision } from '../../schemas/revision.js';
import type { PageRef, PageVersion } from '../../schemas/version.js';
import { typesOf } from '../facts/classes.js';
import { compareVersions, isRemoval, pageKey } from '../facts/version.js';
import { labelPage } from '../labeling/label-page.js';
import type { Namesakes } from '../labeling/namesakes.js';
import { teachable, viewsOf, type View } from '../labeling/views.js';
import { linkPage } from '../linking/link-page.js';
import type { LinkedPage } from '../linking/linked-page.js';
import { Memo, serialOf } from '../memo.js';
import type { PageWrite } from '../ports/graph.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import type { Message } from '../ports/log.js';
import { withVerdicts } from '../review/labels.js';
import type { Verdicts } from '../review/verdicts.js';
import { readProse } from '../text/prose.js';

/** One state of a page. A deleted or suppressed one has no prose. */
export interface ParsedPage {
  page: PageRef;
  version: PageVersion;
  prose?: Prose;
}

export interface AnalysedPage extends ParsedPage {
  linked: LinkedPage;
  /** One for a stated subject, or else one for each topic. */
  views: View[];
  namesakes: Namesakes;
}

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

type Analysis = Omit<AnalysedPage, keyof ParsedPage>;

/** Many edits are reverts, or leave the prose as it was. This holds that of a few long articles. */
const analyses = new Memo<Promise<Analysis>>(500_000);

export async function analysePage(parsed: ParsedPage, kb: KnowledgeBase): Promise<AnalysedPage> {
  const { source, pageId, title } = parsed.page;
  const [page, prose] = [
    { source, pageId, title },
    parsed.prose && { ...parsed.prose, citations: undefined },
  ];
  const work = (): Promise<Analysis> => analyse(page, prose, kb);
  const analysis = kb.isFixed ? analyses.get(JSON.stringify([serialOf(kb), page, prose]), work) : work();
  return { ...parsed, ...(await analysis) };
}

async function analyse(page: PageRef, prose: Prose | undefined, kb: KnowledgeBase): Promise<Analysis> {
  const linked: LinkedPage = prose?.sentences.length
    ? await linkPage(page, prose, kb)
    : { subjectImplied: false, sentences: [], entities: new Map() };
  const views = viewsOf(linked);
  const names = views
    .filter(({ subject }) => linked.entities.get(subject.id)?.statements.length)
    .flatMap(({ candidates }) =>
      candidates.referents.flatMap(({ value }) => (value.type === 'entity' && value.label) || []),
    );
  return { linked, views, namesakes: await kb.offline.itemsByName(new Set(names)) };
}

/** A page is one example to the trainer, so of several topics the one with the most labels teaches. */
export function groupsOf({ linked, views, namesakes }: AnalysedPage): LabelledPage | undefined {
  const [groups] = views
    .flatMap((view) => {
      const subject = linked.entities.get(view.subject.id);
      return (subject && labelPage(teachable(view), subject, linked.subjectImplied, namesakes)) ?? [];
    })
    .sort((a, b) => b.labels.length - a.labels.length);
  return groups;
}

/** What the knowledge base says nothing of can still break constraints, and the decoder learns from that. */
function unlabelledGroups({ linked, views: [view] }: AnalysedPage): LabelledPage | undefined {
  if (!view?.candidates.candidates.length) return undefined;
  const { id } = view.subject;
  return {
    ...teachable(view),
    subject: id,
    subjectTypes: typesOf(linked.entities.get(id)),
    stated: {},
    labels: [],
  };
}

/** Of several topics, one that was reviewed teaches before one that was not. */
function reviewedGroups(analysed: AnalysedPage, verdicts: Pick<Verdicts, 'about'>): LabelledPage | undefined {
  const view = analysed.views.find(({ subject }) => verdicts.about(subject.id).length);
  const page = view ? { ...analysed, views: [view] } : analysed;
  const groups = groupsOf(page) ?? unlabelledGroups(page);
  return groups && withVerdicts(groups, verdicts.about(groups.subject), analysed.linked.subjectImplied);
}

export async function groupsMessage(
  analysed: AnalysedPage,
  verdicts: Pick<Verdicts, 'about'>,
): Promise<Message> {
  const { page, version } = analysed;
  const message: GroupsMessage = {
    v: 1,
    page,
    // Groups know no epoch, and a stored page's would outrank the same revision when it is built again.
    version: { ...version, epoch: 0 },
    groups: reviewedGroups(analysed, verdicts),
  };
  return { key: pageKey(page), value: await packAside(message) };
}

export function pageFactsMessage({ page, version, facts }: PageWrite): Message {
  const message: PageFactsMessage = { v: 1, page, version, facts };
  return { key: pageKey(page), value: Buffer.from(JSON.stringify(message)) };
}
