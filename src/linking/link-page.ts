import type { Entity } from '../../schemas/entity.js';
import type { Prose } from '../../schemas/prose.js';
import type { PageRef } from '../../schemas/version.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import { normalizeTitle } from '../text/wikitext/links.js';
import { completeArticle } from './complete-article.js';
import { degreesIn } from './degrees.js';
import { Discourse } from './discourse.js';
import { itemValue, localValue, type LinkedPage, type NamedEntity } from './linked-page.js';
import { lookUpNames } from './lookup.js';
import { commonWordsOf, markSentence, resolveTargets, unknownNames } from './marked-sentences.js';
import type { MarkedSentence } from './marked-sentences.js';
import { linkedNames } from './page-names.js';
import { agreementOf } from './phrases.js';
import { Gazetteer, type NameContext } from './plain-mentions.js';
import { subjectNames, type SubjectNames } from './subject-names.js';
import { lookUpTerms } from './terms.js';
import { linkTextNames } from './text-names.js';

interface MarkedPage {
  page: PageRef;
  marked: MarkedSentence[];
  /** The items of the links and of the subject. Those found by name are added. */
  entities: Map<string, Entity>;
  own?: SubjectNames & { subject: NamedEntity };
  degrees: [string, NamedEntity][];
}

/** Finds every mention of an entity, a time or a quantity in a page's prose. */
export async function linkPage(page: PageRef, prose: Prose, kb: KnowledgeBase): Promise<LinkedPage> {
  const ownTarget = {
    id: prose.subject,
    title: prose.format === 'wikitext' ? page.title && normalizeTitle(page.title) : undefined,
  };
  const resolve = await resolveTargets(
    page,
    [ownTarget, ...prose.sentences.flatMap(({ links }) => links)],
    kb,
    prose.subjectAsOf,
  );
  const marked = prose.sentences.map((sentence) => markSentence(sentence, resolve));
  const stated =
    ownTarget.id || ownTarget.title ? resolve({ start: 0, end: 0, ...ownTarget }, '') : undefined;
  const entities = new Map<string, Entity>();
  for (const { item } of [...marked.flatMap(({ links }) => links), ...(stated ? [stated] : [])]) {
    if (item) entities.set(item.id, item);
  }
  const { names: degrees, items } = await degreesIn(marked, kb, (name) => localValue(page, name));
  for (const item of items) if (!entities.has(item.id)) entities.set(item.id, item);
  const own = stated && {
    subject: stated.value,
    ...subjectNames(prose.sentences, [stated.value.label, page.title ?? stated.value.label], stated.item),
  };
  return own && prose.format === 'wikitext'
    ? linkArticle({ page, marked, entities, own, degrees }, kb)
    : linkText({ page, marked, entities, own, degrees }, prose, kb);
}

/** An article is about its subject throughout, so the subject's pronoun is taken to mean it everywhere. */
async function linkArticle(
  { page, marked, entities, own, degrees }: Required<MarkedPage>,
  kb: KnowledgeBase,
): Promise<LinkedPage> {
  const commonWords = commonWordsOf(marked);
  const onPage = linkedNames(
    marked.flatMap(({ links }) => links),
    commonWords,
  );
  // A wiki's budget can't pay for asking after every capitalised word, and its links name what matters.
  const elsewhere = await lookUpNames(kb, unknownNames(marked, onPage), kb.offline);
  const gazetteer = new Gazetteer();
  for (const name of [...own.anaphors, ...own.names]) gazetteer.add(name, own.subject);
  for (const [name, value] of [...degrees, ...onPage]) gazetteer.add(name, value);
  for (const [name, item] of [...elsewhere, ...(await lookUpTerms(marked, kb))]) {
    gazetteer.add(name, itemValue(item));
    if (item.id !== own.subject.id) entities.set(item.id, item);
  }
  const context: NameContext = { gazetteer, commonWords, local: (name) => localValue(page, name) };
  const sentences = completeArticle(page, marked, context);
  return { subject: own.subject, subjectImplied: true, sentences, entities };
}

async function linkText(
  { page, marked, entities, own, degrees }: MarkedPage,
  { format, subjectAsOf }: Prose,
  kb: KnowledgeBase,
): Promise<LinkedPage> {
  const descriptions = own?.anaphors.filter((anaphor) => !agreementOf(anaphor)) ?? [];
  const { sentences, items } = await linkTextNames(marked, {
    kb,
    index: format === 'text' ? kb : kb.offline,
    settled: [
      ...degrees,
      ...(own
        ? [...descriptions, ...own.names].map((name): [string, NamedEntity] => [name, own.subject])
        : []),
    ],
    local: (name) => localValue(page, name),
  });
  for (const item of items) if (!entities.has(item.id)) entities.set(item.id, item);
  const discourse = new Discourse(sentences, entities);
  if (own) {
    const agreement = agreementOf(own.anaphors[0] ?? '');
    const resolved = discourse.sentences(own.subject, agreement && { entity: own.subject, agreement });
    return { subject: own.subject, subjectImplied: true, sentences: resolved, entities };
  }

  const topics = discourse.topics(page.title);
  const ids = topics.map(({ subject }) => subject.id).filter((id) => entities.has(id));
  for (const [id, item] of await kb.subjects(ids, subjectAsOf)) entities.set(id, item);
  return {
    subject: topics[0]?.subject,
    subjectImplied: false,
    sentences: discourse.sentences(),
    entities,
    topics,
  };
}
