// Builds a graph from a source of its own, hands each page's facts to a sink, and subscribes to the graph's changes.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openGraph, run, type Revision, type Sink } from 'factstream';
import { takeWhile } from 'rxjs';

/** The second revision corrects the first. */
async function* newsroom(): AsyncGenerator<Revision> {
  const story = { source: 'newsroom', pageId: 'halm', format: 'text' };
  yield { ...story, timestamp: '2024-03-01', text: 'Halm AB is based in Lunsby.' };
  yield { ...story, timestamp: '2024-03-02', text: 'Halm AB is based in Aldermere.' };
}

const sink: Sink = (updates) => {
  for (const { page, version, facts } of updates)
    console.log(`${page.pageId} as of ${version.timestamp} has ${facts.length} fact(s)`);
};

const data = await mkdtemp(join(tmpdir(), 'factstream-'));
await run({ data, revisions: newsroom(), sink, train: false });

const graph = await openGraph({ data });
await graph
  .changes({ since: '1h' })
  .pipe(takeWhile(({ change }) => change === 'added', true))
  .forEach(({ change, fact }) => console.log(`${change}: ${fact.evidence[0]?.text}`));
await graph.close();
await rm(data, { recursive: true });
