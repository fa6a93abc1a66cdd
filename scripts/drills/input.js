import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const sample = (name) => fileURLToPath(new URL(`../../sample/${name}`, import.meta.url));

export const DUMP = sample('wikidata.json');
export const ARTICLES = readFileSync(sample('revisions.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);

export const keyOf = ({ source, pageId }) => `${source}:${pageId}`;

/** Whether `page`, as the probe tells of it, is that revision. */
export const isOf = (revision, { key, timestamp }) =>
  key === keyOf(revision) && Date.parse(timestamp) === Date.parse(revision.timestamp);

export function edited(revision, text = revision.text.split('\n\n')[0]) {
  const timestamp = new Date(Date.parse(revision.timestamp) + 60_000).toISOString();
  return { ...revision, revisionId: revision.revisionId + 1_000_000, timestamp, text };
}

export const deleted = (revision) => ({
  ...edited(revision, ''),
  revisionId: revision.revisionId,
  kind: 'delete',
});

/**
 * Pages from the sample, some soon cut short, restored or deleted. Most have one revision, since the loss of any but
 * a page's last would not show in its facts. Past the sample's size articles repeat, so pages share facts.
 */
export function history(pages, random) {
  const placed = Array.from({ length: pages }, (_, i) => {
    const page = { ...ARTICLES[i % ARTICLES.length], pageId: i + 1 };
    const changes = [[edited(page)], [deleted(page)], [edited(page), edited(edited(page), page.text)]];
    let place = i;
    return [page, ...(random.chance(0.25) ? random.pick(changes) : [])].map((revision, n) => ({
      revision,
      place: (place += n && random.between(1, 30)),
    }));
  });
  return placed
    .flat()
    .sort((a, b) => a.place - b.place)
    .map(({ revision }) => revision);
}

export function parts(revisions, count) {
  const edge = (i) => Math.round((i * revisions.length) / count);
  return Array.from({ length: count }, (_, i) => revisions.slice(edge(i), edge(i + 1)));
}
