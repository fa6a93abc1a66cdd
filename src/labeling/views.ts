import type { PageCandidates } from '../../schemas/groups.js';
import { valueKey } from '../facts/identity.js';
import type { LinkedPage, NamedEntity, Topic } from '../linking/linked-page.js';
import { at } from '../lists.js';
import type { Reading } from '../model/reading.js';
import { asAside, CANDIDATE_LIMITS, findCandidates } from './candidates.js';

/** A page as the model sees it for one subject. */
export interface View {
  subject: NamedEntity;
  candidates: PageCandidates;
  misread: Topic['misread'];
}

/** Twice a page's candidates are shared evenly among its topics, so that no topic's share depends on another's. */
export function viewsOf(page: LinkedPage): View[] {
  const { subject, topics, entities } = page;
  if (!topics) return subject ? [{ subject, candidates: findCandidates(page), misread: [] }] : [];
  const limit = Math.floor(CANDIDATE_LIMITS.perPage / Math.max(1, topics.length / 2));
  return topics.map(({ subject, sentences, misread }) => ({
    subject,
    candidates: asAside(findCandidates({ subject, subjectImplied: false, sentences, entities }, limit)),
    misread,
  }));
}

function isMisread({ candidates: page, misread }: View, sentence: number, referent: number): boolean {
  const keys = misread[at(page.sentences, sentence).position] ?? [];
  return keys.includes(valueKey(at(page.referents, referent).value));
}

/** What is misread goes to the model all the same, as leaving it out would leak the subject's statements. */
export function withoutMisread(view: View, readings: Reading[]): Reading[] {
  return readings.flatMap((reading) => {
    const { main, referent } = at(view.candidates.candidates, reading.candidate);
    const roles = reading.roles.filter((role) => !isMisread(view, role.sentence, role.referent));
    return isMisread(view, main, referent) ? [] : [{ ...reading, roles }];
  });
}

/** The candidates that may be examples. One that is misread, or whose sentence lost words, is neither for nor against. */
export function teachable(view: View): PageCandidates {
  const { candidates: page } = view;
  const candidates = page.candidates.filter(
    ({ main, referent }) => !at(page.sentences, main).incomplete && !isMisread(view, main, referent),
  );
  return { ...page, candidates };
}
