import type { PageCandidates } from '../../schemas/groups.js';
import type { LinkedPage, NamedEntity } from '../linking/linked-page.js';
import { at } from '../lists.js';
import type { Reading } from '../model/reading.js';
import { CANDIDATE_LIMITS, findCandidates } from './candidates.js';

/** A page as the model sees it for one subject. */
export interface View {
  subject: NamedEntity;
  candidates: PageCandidates;
  /** The positions of the sentences whose pronoun, by the subject's own statements, means someone else. */
  misread: ReadonlySet<number>;
}

/** Twice a page's candidates are shared evenly among its topics, so that no topic's share depends on another's. */
export function viewsOf(page: LinkedPage): View[] {
  const { subject, topics, entities } = page;
  if (!topics) return subject ? [{ subject, candidates: findCandidates(page), misread: new Set() }] : [];
  const limit = Math.floor(CANDIDATE_LIMITS.perPage / Math.max(1, topics.length / 2));
  return topics.map(({ subject, sentences, misread }) => ({
    subject,
    candidates: findCandidates({ subject, subjectImplied: false, sentences, entities }, limit),
    misread,
  }));
}

/** A misread sentence goes to the model all the same, as leaving it out would leak the subject's statements. */
export function withoutMisread({ candidates: page, misread }: View, readings: Reading[]): Reading[] {
  const isSound = (sentence: number): boolean => !misread.has(at(page.sentences, sentence).position);
  return readings
    .filter(({ candidate }) => isSound(at(page.candidates, candidate).main))
    .map((reading) => ({ ...reading, roles: reading.roles.filter(({ sentence }) => isSound(sentence)) }));
}

/** The candidates that may be examples. A sentence that is misread, or has lost words, is one neither for nor against. */
export function teachable({ candidates: page, misread }: View): PageCandidates {
  const candidates = page.candidates.filter(({ main }) => {
    const { position, incomplete } = at(page.sentences, main);
    return !incomplete && !misread.has(position);
  });
  return { ...page, candidates };
}
