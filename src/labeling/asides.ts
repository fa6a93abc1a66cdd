import type { LinkedPage, LinkedSentence, NamedEntity } from '../linking/linked-page.js';
import { at, groupBy } from '../lists.js';
import { asAside, findCandidates } from './candidates.js';
import type { View } from './views.js';

export const ASIDE_LIMITS = {
  /** Pairs of mentions. What an article says of other things, their own articles say better. */
  pairs: { withSubject: 500, without: 4000 },
  /** A sentence with more mentions is a list. */
  mentions: 12,
} as const;

/** The page's first sentences that pair two mentions, as far as the limit reaches. */
function withinLimit({ sentences, topics }: LinkedPage): LinkedSentence[] {
  let left: number = ASIDE_LIMITS.pairs[topics ? 'without' : 'withSubject'];
  return sentences
    .filter(({ mentions: { length } }) => length > 1 && length <= ASIDE_LIMITS.mentions)
    .filter(({ mentions: { length } }) => (left -= length * (length - 1)) >= 0);
}

/** A view for everything else that a page names, of the sentences that name it and are not in a view of its own. */
export function asideViews(page: LinkedPage): View[] {
  const { topics, entities } = page;
  const covered = new Map(
    topics?.map(({ subject, sentences }) => [subject.id, new Set(sentences.map(({ text }) => text))]),
  );
  const short = withinLimit(page);
  const named = short.flatMap((sentence, number) =>
    sentence.mentions.flatMap(({ value }) =>
      value.type === 'entity' &&
      (topics ? !covered.get(value.id)?.has(sentence.text) : value.id !== page.subject?.id)
        ? [{ subject: value as NamedEntity, number }]
        : [],
    ),
  );
  return [...groupBy(named, ({ subject }) => subject.id).values()].flatMap(([first, ...others]): View[] => {
    if (!first) return [];
    const { subject } = first;
    const sentences = [...new Set([first, ...others].map(({ number }) => number))].map((i) => at(short, i));
    const candidates = findCandidates({ subject, subjectImplied: false, sentences, entities });
    return [{ subject, candidates: asAside(candidates), misread: [] }];
  });
}
