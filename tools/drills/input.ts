import { uniqBy } from 'es-toolkit';
import type { Revision } from '../../schemas/revision.js';
import { at, range } from '../../src/core/lists.js';
import { pageKey } from '../../src/core/version.js';
import { parseRevision } from '../../src/parse/revision.js';
import type { Dice } from './dice.js';
import { sampleLines } from '../workspace.js';

export const ARTICLES = sampleLines('revisions.jsonl').map((line) => parseRevision(line));

export function edited(revision: Revision, text = at(revision.text.split('\n\n'), 0)): Revision {
  const timestamp = new Date(Date.parse(revision.timestamp) + 60_000).toISOString();
  return { ...revision, revisionId: String(Number(revision.revisionId) + 1_000_000), timestamp, text };
}

export function deleted(revision: Revision): Revision {
  return { ...edited(revision, ''), revisionId: revision.revisionId, kind: 'delete' };
}

/**
 * Pages from the sample, some soon cut short, restored or deleted. Most have one revision, since the loss of any but
 * a page's last would not show in its facts. Past the sample's size articles repeat, so pages share facts.
 */
export function history(pages: number, dice: Dice): Revision[] {
  const placed = range(pages).flatMap((place) => {
    const page = { ...at(ARTICLES, place % ARTICLES.length), pageId: String(place + 1) };
    const changes = [[edited(page)], [deleted(page)], [edited(page), edited(edited(page), page.text)]];
    const revisions = [page, ...(dice.chance(0.25) ? dice.pick(changes) : [])];
    return revisions.map((revision, n) => ({ revision, place: (place += n && dice.between(1, 30)) }));
  });
  return placed.sort((a, b) => a.place - b.place).map(({ revision }) => revision);
}

export const lastOfEachPage = (revisions: Revision[]): Revision[] => uniqBy(revisions.toReversed(), pageKey);

/** The keys of the pages that have one revision, in order. */
export const uneditedKeys = (revisions: Revision[]): string[] =>
  revisions.map(pageKey).filter((key, _, keys) => keys.indexOf(key) === keys.lastIndexOf(key));

/** One of `count` equal parts. */
export const part = (revisions: Revision[], index: number, count: number): Revision[] =>
  revisions.slice(...[index, index + 1].map((edge) => Math.round((edge * revisions.length) / count)));
