import { pack } from '../../schemas/codec.js';
import type { PageFact } from '../../schemas/fact.js';
import type { GroupsMessage, PageCandidates } from '../../schemas/groups.js';
import type { ModelFiles } from '../../schemas/model.js';
import type { PageFactsMessage } from '../../schemas/page-facts.js';
import type { Prose } from '../../schemas/prose.js';
import type { Revision } from '../../schemas/revision.js';
import type { PageRef, PageVersion } from '../../schemas/version.js';
import { decode } from '../facts/decode.js';
import { nameFacts } from '../facts/name-facts.js';
import { isRemoval, pageKey } from '../facts/version.js';
import { findCandidates } from '../labeling/candidates.js';
import { labelPage } from '../labeling/label-page.js';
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
  candidates: PageCandidates;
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
  const linked: LinkedPage = parsed.prose
    ? await linkPage(parsed.page, parsed.prose, kb)
    : { subjectImplied: false, sentences: [], entities: new Map() };
  return { ...parsed, linked, candidates: findCandidates(linked) };
}

export function groupsMessage({ page, version, linked, candidates }: AnalysedPage): Message {
  const subject = linked.subject && linked.entities.get(linked.subject.id);
  const message: GroupsMessage = {
    v: 1,
    page,
    version,
    groups: subject && labelPage(candidates, subject, linked.subjectImplied),
  };
  return { key: pageKey(page), value: pack(message) };
}

export async function findFacts(
  { linked: { subject, entities }, candidates }: AnalysedPage,
  model: ModelFiles,
  { reader, kb }: { reader: Reader; kb: KnowledgeBase },
): Promise<PageFact[]> {
  if (!subject || !candidates.candidates.length) return [];
  const { properties: signatures, roles } = model.spec;
  const findings = decode(candidates, await reader.read(model, candidates), signatures);
  const properties = await kb.entities([...signatures.map(({ id }) => id), ...roles]);
  return nameFacts(findings, {
    subject,
    page: candidates,
    signatures,
    entities: new Map([...entities, ...properties]),
  });
}

export function pageFactsMessage({ page, version, facts }: PageWrite): Message {
  const message: PageFactsMessage = { v: 1, page, version, facts };
  return { key: pageKey(page), value: Buffer.from(JSON.stringify(message)) };
}
