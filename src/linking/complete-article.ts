import { LRUCache } from 'lru-cache';
import type { PageRef } from '../../schemas/version.js';
import { pageKey } from '../facts/version.js';
import { at } from '../lists.js';
import { forgettable } from '../memo.js';
import { isSameMention, type LinkedSentence } from './linked-page.js';
import { completeSentence, type MarkedSentence } from './marked-sentences.js';
import type { NameContext } from './plain-mentions.js';

/** Past this many changed names, looking for each in every sentence costs more than linking them all again. */
const MOST_CHANGED_NAMES = 40;

interface Completed {
  context: NameContext;
  sentences: Map<MarkedSentence, LinkedSentence>;
}

/** The last revision of each page that was linked lately. */
const lastCompleted = forgettable(
  new LRUCache<string, Completed>({
    maxSize: 4000,
    sizeCalculation: ({ sentences }) => sentences.size + 1,
  }),
);

/** Tells the sentences whose plain mentions can't differ between two contexts of one page. */
function unaffected(before: NameContext, now: NameContext): (sentence: MarkedSentence) => boolean {
  const names = now.gazetteer.differences(before.gazetteer);
  if (names.length > MOST_CHANGED_NAMES) return () => false;
  return ({ text, scan }) => {
    // Whether a word is common matters only where it opens a sentence.
    const opener = scan.gaps[0]?.[0]?.text.toLowerCase() ?? '';
    return (
      before.commonWords.has(opener) === now.commonWords.has(opener) &&
      !names.some((name) => text.includes(name))
    );
  };
}

const linksAlike = ({ mentions }: LinkedSentence, other: LinkedSentence): boolean =>
  mentions.length === other.mentions.length &&
  mentions.every((mention, i) => isSameMention(mention, at(other.mentions, i)));

/**
 * Adds the plain mentions to an article's sentences, redoing only those that an edit may have touched. One that links
 * as it did in the last revision is the same object, since later steps remember by it.
 */
export function completeArticle(
  page: PageRef,
  marked: readonly MarkedSentence[],
  context: NameContext,
): LinkedSentence[] {
  const last = lastCompleted.get(pageKey(page));
  const isUnaffected = last && unaffected(last.context, context);
  const linked = marked.map((sentence) => {
    const before = last?.sentences.get(sentence);
    if (before && isUnaffected?.(sentence)) return before;
    const now = completeSentence(sentence, context);
    return before && linksAlike(before, now) ? before : now;
  });
  const sentences = new Map(marked.map((sentence, i) => [sentence, at(linked, i)]));
  lastCompleted.set(pageKey(page), { context, sentences });
  return linked;
}
