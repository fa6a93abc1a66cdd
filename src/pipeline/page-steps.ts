import { pack } from '../../schemas/codec.js';
import type { PageFact } from '../../schemas/fact.js';
import type { GroupsMessage, LabelledPage } from '../../schemas/groups.js';
import type { ModelFiles } from '../../schemas/model.js';
import type { PageFactsMessage } from '../../schemas/page-facts.js';
import type { Prose } from '../../schemas/prose.js';
import type { Revision } from '../../schemas/revision.js';
import type { PageRef, PageVersion } from '../../schemas/version.js';
import { constraintsOf, propertiesOf, rulesFor } from '../constraints/rules.js';
import { decode, type Decoded } from '../decoding/decode.js';
import { hypothesesOf } from '../decoding/hypotheses.js';
import { typesOf } from '../facts/classes.js';
import { nameFacts, type Naming } from '../facts/name-facts.js';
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

export function groupsMessage(analysed: AnalysedPage): Message {
  const { page, version } = analysed;
  const message: GroupsMessage = {
    v: 1,
    page,
    version,
    groups: groupsOf(analysed) ?? unlabelledGroups(analysed),
  };
  return { key: pageKey(page), value: pack(message) };
}

export interface FactPorts {
  kb: KnowledgeBase;
  reader: Reader;
  /** If given, the facts of other properties are left out. */
  properties?: readonly string[];
}

/** Reads and decodes the page, once for each of its subjects. */
export async function* decodeViews(
  { linked, views }: AnalysedPage,
  model: ModelFiles,
  { reader, kb }: FactPorts,
): AsyncGenerator<Decoded & Naming> {
  const readable = views.filter(({ candidates }) => candidates.candidates.length);
  if (!readable.length) return;
  const properties = await propertiesOf(model.spec, kb);
  const constraints = constraintsOf(model.spec, properties);
  const entities = new Map([...linked.entities, ...properties]);
  for (const view of readable) {
    const { subject, candidates: page } = view;
    const hypotheses = hypothesesOf(page, withoutMisread(view, await reader.read(model, page)));
    const types = typesOf(entities.get(subject.id));
    const rules = await rulesFor(hypotheses, { id: subject.id, types }, constraints, kb);
    yield { ...decode(page, hypotheses, rules, model.spec.decoder), subject, page, constraints, entities };
  }
}

export function isWanted({ property }: { property: string }, { properties }: FactPorts): boolean {
  return properties?.includes(property) ?? true;
}

export async function findFacts(
  page: AnalysedPage,
  model: ModelFiles,
  ports: FactPorts,
): Promise<PageFact[]> {
  const facts: PageFact[] = [];
  for await (const decoded of decodeViews(page, model, ports))
    facts.push(...nameFacts(decoded.findings, decoded));
  return facts.filter((fact) => isWanted(fact, ports)).sort((a, b) => compareText(a.id, b.id));
}

export function pageFactsMessage({ page, version, facts }: PageWrite): Message {
  const message: PageFactsMessage = { v: 1, page, version, facts };
  return { key: pageKey(page), value: Buffer.from(JSON.stringify(message)) };
}
