// Scores how an export joins people and organizations across the texts of an annotated corpus.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { program } from 'commander';
import { round } from 'es-toolkit';
import { Fact } from '../../../schemas/fact.js';
import { groupBy, pairs } from '../../../src/core/lists.js';
import { best } from '../../../src/core/odds.js';
import { entitiesIn } from '../../../src/graph/joins/entity-values.js';
import { markdownTable } from '../figures.js';

/** Offsets count code points. A `cluster` is one thing across texts. */
interface Text {
  text: string;
  entities: { type: string; cluster: string; mentions: [start: number, end: number][] }[];
}

const SCORED = ['PER', 'ORG'];
const LEAST_OVERLAP = 0.5;

const [corpus = '', exported] = program
  .description('With no export, it prints the texts as revisions.')
  .arguments('<corpus.jsonl.gz> [facts.jsonl]')
  .parse().args;
const linesOf = (text: string): unknown[] =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as unknown);
const texts = linesOf(gunzipSync(readFileSync(corpus)).toString()) as Text[];

/** The marked entity whose mentions the label most often coincides with. */
function markedAs({ text, entities }: Text, label: string): Text['entities'][number] | undefined {
  const length = [...label].length;
  const starts = text
    .split(label)
    .slice(0, -1)
    .map((_, n, parts) => [...parts.slice(0, n + 1).join(label)].length);
  const overlap = ([from, to]: [number, number], start: number): number =>
    (Math.min(to, start + length) - Math.max(from, start)) /
    (Math.max(to, start + length) - Math.min(from, start));
  const fitOf = ({ mentions }: Text['entities'][number]): number =>
    mentions
      .flatMap((mention) => starts.map((start) => overlap(mention, start)))
      .reduce((total, share) => total + (share >= LEAST_OVERLAP ? share : 0), 0);
  return best(entities.filter(fitOf), fitOf);
}

function score(facts: Fact[]): void {
  const sighted = facts.flatMap((fact) =>
    fact.evidence.flatMap(({ pageId }) => entitiesIn(fact).map((entity) => ({ pageId, ...entity }))),
  );
  const units = [...groupBy(sighted, ({ pageId, id }) => `${pageId} ${id}`).values()].flatMap(([first]) => {
    const { pageId, id, label = '', canonical = id } = first!;
    const marked = /\p{Lu}/u.test(label) ? markedAs(texts[Number(pageId)]!, label) : undefined;
    return marked && SCORED.includes(marked.type) ? [{ pageId, id, label, canonical, marked }] : [];
  });
  const across = pairs(units).filter(([a, b]) => a.pageId !== b.pageId);
  const truly = across.filter(([a, b]) => a.marked.cluster === b.marked.cluster);
  const rows = (['label', 'id', 'canonical'] as const).map((by) => {
    const [found, right] = [across, truly].map((some) => some.filter(([a, b]) => a[by] === b[by]).length);
    return { 'Joined by': by, Precision: round(right! / found!, 3), Recall: round(right! / truly.length, 3) };
  });
  const all = texts.flatMap(({ entities }) => entities.filter(({ type }) => SCORED.includes(type)));
  const reached = new Set(units.map(({ marked }) => marked)).size;
  console.log(
    `${markdownTable(rows)}\n${truly.length} true pairs; facts name ${reached} of ${all.length} marked entities.`,
  );
}

if (exported) score(linesOf(readFileSync(exported, 'utf8')).map((line) => Fact.parse(line)));
else
  for (const [pageId, { text }] of texts.entries())
    console.log(
      JSON.stringify({
        source: 'corpus',
        pageId,
        format: 'text',
        timestamp: '2020-01-01',
        date: 'unknown',
        text,
      }),
    );
