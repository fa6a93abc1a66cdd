import { pack } from '../../schemas/codec.js';
import type { PageFact } from '../../schemas/fact.js';
import type { GroupsMessage, LabelledPage } from '../../schemas/groups.js';
import type { ModelFiles } from '../../schemas/model.js';
import type { PageFactsMessage } from '../../schemas/page-facts.js';
import type { Prose } from '../../schemas/prose.js';
import type { Revision } from '../../schemas/revision.js';
import type { PageRef, PageVersion } from '../../schemas/version.js';
import { decode } from '../facts/decode.js';
import { nameFacts } from '../facts/name-facts.js';
import { compareText, isRemoval, pageKey } from '../facts/version.js';
import { labelPage } from '../labeling/label-page.js';
import { teachable, viewsOf, withoutMisread, type View } from '../labeling/views.js';
import { linkPage } from '../linking/link-page.js';
import type { LinkedPage } from '../linking/linked-page.js';
import type { PageWrite } from '../ports/graph.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import type { Message } from '../ports/log.js';
import type { Reader } from '../ports/tensors.js';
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
}

export function versionOf({ timestamp, revisionId, kind }: Revision): PageVersion {
  return { timestamp, revisionId, kind, epoch: 0 };
}

export function parsePage(revision: Revision): ParsedPage {
  const { source, pageId, title, url } = revision;
  const prose = isRemoval(revision) ? undefined : readProse(revision);
  return { page: { source, pageId, title, url }, version: versionOf(revision), prose };
}

export async function analysePage(parsed: ParsedPage, kb: KnowledgeBase): Promise<AnalysedPage> {
  const linked: LinkedPage = parsed.prose?.sentences.length
    ? await linkPage(parsed.page, parsed.prose, kb)
    : { subjectImplied: false, sentences: [], entities: new Map() };
  return { ...parsed, linked, views: viewsOf(linked) };
}

/** A page is one example to the trainer, so of several topics the one with the most labels teaches. */
export function groupsOf({ linked, views }: AnalysedPage): LabelledPage | undefined {
  const [groups] = views
    .flatMap((view) => {
      const subject = linked.entities.get(view.subject.id);
      return (subject && labelPage(teachable(view), subject, linked.subjectImplied)) ?? [];
    })
    .sort((a, b) => b.labels.length - a.labels.length);
  return groups;
}

export function groupsMessage(analysed: AnalysedPage): Message {
  const { page, version } = analysed;
  const message: GroupsMessage = { v: 1, page, version, groups: groupsOf(analysed) };
  return { key: pageKey(page), value: pack(message) };
}

export interface FactPorts {
  kb: KnowledgeBase;
  reader: Reader;
  /** If given, the facts of other properties are left out. */
  properties?: readonly string[];
}

export async function findFacts(
  { linked, views }: AnalysedPage,
  model: ModelFiles,
  { reader, kb, properties: wanted }: FactPorts,
): Promise<PageFact[]> {
  const readable = views.filter(({ candidates }) => candidates.candidates.length);
  if (!readable.length) return [];
  const { properties: signatures, roles } = model.spec;
  const properties = await kb.entities([...signatures.map(({ id }) => id), ...roles]);
  const entities = new Map([...linked.entities, ...properties]);
  const facts: PageFact[] = [];
  for (const view of readable) {
    const { subject, candidates: page } = view;
    const findings = decode(page, withoutMisread(view, await reader.read(model, page)), signatures);
    facts.push(...nameFacts(findings, { subject, page, signatures, entities }));
  }
  return facts
    .filter(({ property }) => wanted?.includes(property) ?? true)
    .sort((a, b) => compareText(a.id, b.id));
}

export function pageFactsMessage({ page, version, facts }: PageWrite): Message {
  const message: PageFactsMessage = { v: 1, page, version, facts };
  return { key: pageKey(page), value: Buffer.from(JSON.stringify(message)) };
}
