import type { Candidate, GroupSentence, PageCandidates, Referent } from '../../schemas/groups.js';
import type { Value } from '../../schemas/value.js';
import { typesOf } from '../facts/classes.js';
import { isLocal, valueKey } from '../facts/identity.js';
import type { LinkedPage, LinkedSentence, Mention } from '../linking/linked-page.js';
import { at } from '../lists.js';
import { byIdentity, Memo, serialOf } from '../memo.js';
import { splitWords } from '../text/words.js';
import { saidOfKin, strayPlaces } from './attachment.js';
import { deniedMentions } from './negation.js';

export const SUBJECT = 0;

export const CANDIDATE_LIMITS = {
  perPage: 1500,
  /** Main sentences for one value. An article says what a thing is to its subject soon after it brings it up. */
  perValue: 8,
  /** A longer sentence is a list or a parsing accident, and attention costs the square of its length. */
  sentenceWords: 200,
} as const;

const SUPPLEMENTARY = { after: 3, before: 1, sameValue: 2 };

/**
 * The sentence groups of a page that could state a fact about its subject. Training and extraction share this one
 * function, and it never reads the subject's statements, so no label can leak into the model's input.
 */
export function findCandidates(page: LinkedPage, limit: number = CANDIDATE_LIMITS.perPage): PageCandidates {
  return remembered.get(`${limit} ${keyOf(page)}`, () => candidatesOf(page, limit));
}

/** It holds the views of a few long articles. */
const remembered = new Memo<PageCandidates>(60_000);

function keyOf({ subject, subjectImplied, sentences, entities }: LinkedPage): string {
  const serials = [];
  for (const sentence of sentences) {
    serials.push(serialOf(sentence));
    for (const { value } of sentence.mentions) {
      const item = value.type === 'entity' && entities.get(value.id);
      serials.push(item ? serialOf(item) : 0);
    }
  }
  return `${JSON.stringify(subject)} ${subjectImplied} ${serials.join()}`;
}

/** The same candidates, for a subject that is one of the things that the page mentions. */
export const asAside = byIdentity((page: PageCandidates): PageCandidates => ({ ...page, aside: true }));

function candidatesOf(page: LinkedPage, limit: number): PageCandidates {
  const { referents, sentences } = indexReferents(page);
  const mentioning = referents.map((): number[] => []);
  sentences.forEach(({ mentions }, i) => {
    if (!page.subjectImplied && !mentions.some(({ referent }) => referent === SUBJECT)) return;
    for (const referent of new Set(mentions.map((mention) => mention.referent)))
      mentioning[referent]?.push(i);
  });

  const supplementsOf = supplementFinder(sentences);
  const candidates = mentioning
    .flatMap((where, referent) =>
      (referent === SUBJECT ? [] : where.slice(0, CANDIDATE_LIMITS.perValue)).map((main, occurrence) => ({
        referent,
        occurrence,
        main,
        priority: occurrence + handicap(referents[referent]?.value),
      })),
    )
    .sort((a, b) => a.priority - b.priority || a.main - b.main)
    .slice(0, limit)
    .map(({ referent, occurrence, main }): Candidate => {
      return { referent, occurrence, main, supplementary: supplementsOf(main, at(mentioning, referent)) };
    })
    .sort((a, b) => a.main - b.main || a.referent - b.referent);
  return withoutUnusedSentences({ referents, sentences, candidates });
}

/** The cap on candidates then bounds a page's sentences too. The first one stays, as it defines the subject. */
function withoutUnusedSentences({ referents, sentences, candidates }: PageCandidates): PageCandidates {
  const used = new Set([0]);
  for (const { main, supplementary } of candidates) {
    used.add(main);
    for (const i of supplementary) used.add(i);
  }
  if (used.size === sentences.length) return { referents, sentences, candidates };
  let kept = 0;
  const numbers = sentences.map((_, i) => (used.has(i) ? kept++ : kept));
  return {
    referents,
    sentences: sentences.filter((_, i) => used.has(i)),
    candidates: candidates.map((candidate) => ({
      ...candidate,
      main: at(numbers, candidate.main),
      supplementary: candidate.supplementary.map((i) => at(numbers, i)),
    })),
  };
}

/** Where a page has too many candidates, items go first, then dates, then bare names and numbers. */
function handicap(value: Value | undefined): number {
  if (value?.type === 'entity' && !isLocal(value.id)) return 0;
  return value?.type === 'time' ? 1 : 2;
}

const findingsOf = byIdentity((sentence: LinkedSentence) => ({
  isReadable:
    sentence.text.length <= CANDIDATE_LIMITS.sentenceWords ||
    splitWords(sentence.text).length <= CANDIDATE_LIMITS.sentenceWords,
  denied: deniedMentions(sentence),
  bySubject: new Map<string, Mention[]>(),
}));

/** A value that a sentence denies, or does not tie to the subject, is read as mere words: no candidate, no qualifier. */
function statedMentions(sentence: LinkedSentence, subject: string): Mention[] {
  const { denied, bySubject } = findingsOf(sentence);
  if (!bySubject.has(subject)) {
    const unstated = new Set([...denied, ...strayPlaces(sentence, subject), ...saidOfKin(sentence, subject)]);
    bySubject.set(
      subject,
      sentence.mentions.filter((mention) => !unstated.has(mention) || valueKey(mention.value) === subject),
    );
  }
  return bySubject.get(subject)!;
}

function indexReferents({ subject, sentences, entities }: LinkedPage): Omit<PageCandidates, 'candidates'> {
  if (!subject) return { referents: [], sentences: [] };
  const referents: Referent[] = [{ value: subject, name: subject.label, types: [], mentions: 0 }];
  const numbers = new Map([[subject.id, SUBJECT]]);
  const numberOf = (value: Value): number => {
    const key = valueKey(value);
    const number = numbers.get(key) ?? referents.length;
    if (number === referents.length) {
      const item = entities.get(key);
      const name = value.type === 'entity' ? (item?.title ?? value.label ?? '') : '';
      referents.push({ value, name, types: typesOf(item), mentions: 0 });
      numbers.set(key, number);
    }
    at(referents, number).mentions++;
    return number;
  };
  const readable = sentences.flatMap((sentence, position): GroupSentence[] => {
    const { text, section, incomplete } = sentence;
    if (!findingsOf(sentence).isReadable) return [];
    const numbered = statedMentions(sentence, subject.id).map(({ start, end, value }) => ({
      start,
      end,
      referent: numberOf(value),
    }));
    const informative = position === 0 || numbered.some(({ referent }) => referent !== SUBJECT);
    return informative
      ? [{ position, text, section, mentions: numbered, ...(incomplete && { incomplete }) }]
      : [];
  });
  return { referents, sentences: readable };
}

/**
 * A main sentence may be supplemented by the nearest sentences that the weak rule could label (those that mention
 * the subject, or two other things), and by others that mention its value, anywhere on the page.
 */
function supplementFinder(sentences: GroupSentence[]): (main: number, sameValue: number[]) => number[] {
  const eligible: number[] = [];
  const eligibleBefore = sentences.map(({ mentions }, i) => {
    const count = eligible.length;
    if (mentions.length >= 2) eligible.push(i);
    return count;
  });
  return (main, sameValue) => {
    const before = eligibleBefore[main] ?? 0;
    const after = eligible[before] === main ? before + 1 : before;
    const near = [
      ...eligible.slice(Math.max(0, before - SUPPLEMENTARY.before), before),
      ...eligible.slice(after, after + SUPPLEMENTARY.after),
    ];
    const far = sameValue
      .slice(0, CANDIDATE_LIMITS.perValue + near.length)
      .filter((i) => i !== main && !near.includes(i));
    return [...near, ...far.slice(0, SUPPLEMENTARY.sameValue)].sort((a, b) => a - b);
  };
}
