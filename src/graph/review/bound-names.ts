import type { BoundName } from '../../../schemas/join.js';
import type { PageRef } from '../../../schemas/version.js';
import { TITLE, type Document } from '../../core/document.js';
import { digest } from '../../core/identity.js';
import { pageBoundId } from '../../core/local-ids.js';
import { en } from '../../lang/en/index.js';
import { aliasesOf, entityKindOf } from '../../link/identify.js';
import type { Profile } from '../joins/profile.js';
import { entityKey } from '../joins/records.js';
import { hashOfSentence } from './anchors.js';

const MOST_SENTENCES = 3;

export type Name = Pick<Profile, 'id' | 'label' | 'kind' | 'aliases'>;

/** An entity of a document. */
export interface Bearer extends Name {
  key: string;
  /** As a name of this page alone. */
  bound: BoundName;
}

export function boundName(page: PageRef, label: string, sentences: string[] = []): BoundName {
  return {
    key: entityKey(pageBoundId(page, label)),
    name: digest(`${page.source}:${label}`),
    sentences: [...new Set(sentences)].slice(0, MOST_SENTENCES),
  };
}

/** The page that an id holds within, if any does. */
export function pageOfName(
  { id, label = '' }: Pick<Name, 'id' | 'label'>,
  source: string,
): PageRef | undefined {
  const page = { source, pageId: id.slice(`local:${source}:`.length, -`:${label}`.length) };
  return id === pageBoundId(page, label) ? page : undefined;
}

/** A whole name holds only within its page if it is kept apart there. */
export function isKeptApart({ id, label = '', kind = 'other' }: Name, page: PageRef): boolean {
  return id === pageBoundId(page, label) && !!en.nameParts(label, kind).stem;
}

export function bearersIn(document: Document): Bearer[] {
  return [...new Set(document.things.values())].flatMap((thing) => {
    if (thing.value.type !== 'entity') return [];
    const { id, label = '' } = thing.value;
    const places = thing.mentions.filter(({ sentence }) => sentence !== TITLE).slice(0, MOST_SENTENCES);
    const sentences = places.map(({ sentence }) => hashOfSentence(document, sentence));
    const details = { kind: entityKindOf(thing), aliases: aliasesOf(thing, label, en) };
    return [{ id, label, ...details, key: entityKey(id), bound: boundName(document.page, label, sentences) }];
  });
}
