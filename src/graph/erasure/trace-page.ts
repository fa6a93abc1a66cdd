import type { ModelFiles } from '../../../schemas/model.js';
import type { PageVersion } from '../../../schemas/version.js';
import { hasSubject, TITLE } from '../../core/document.js';
import { digest } from '../../core/identity.js';
import { pageKey } from '../../core/version.js';
import { storableId } from '../storable.js';
import { UsageError } from '../../core/ports/errors.js';
import type { FactRecord, GraphBrowser, GraphEraser, StoredPage } from '../../core/ports/graph.js';
import type { Log } from '../../core/ports/log.js';
import { DeadLetters, type ListedLetter } from '../../log/dead-letters.js';
import { Erasures } from './erasures.js';
import { groupsOf, readPage, type ReaderPorts } from '../page-steps.js';
import { letterTraces, revisionTraces, type Trace } from '../../log/traces.js';

interface TracePorts extends ReaderPorts {
  log: Log;
  graph: GraphBrowser & GraphEraser;
  /** It is asked for only where the page has prose. */
  model: () => Promise<ModelFiles>;
}

/** What the model and the knowledge base now make of a page's stored prose. */
interface Analysis {
  sentences: number;
  subject?: { id: string; label: string; statements?: number };
  mentions: number;
  candidates: number;
  labels: number;
}

/** All that the stores know of one page, in the order in which it travels. */
export interface PageTrace {
  page: string;
  /** Those that the `revisions` topic still holds. */
  revisions: Pick<Trace, 'revisionId' | 'timestamp'>[];
  deadLetters: Pick<ListedLetter, 'id' | 'at' | 'position' | 'reason' | 'settled'>[];
  purged: boolean;
  stored?: PageVersion & { title?: string };
  analysis?: Analysis;
  /** With this page's evidence alone. */
  facts: FactRecord[];
}

async function analysisOf(stored: StoredPage, ports: TracePorts): Promise<Analysis> {
  const { document } = await readPage(stored, await ports.model(), ports);
  const titled = [...document.things].find(([{ sentence }]) => sentence === TITLE);
  const [mention, thing] = (hasSubject(stored.prose) && titled) || [];
  return {
    sentences: stored.prose.sentences.length,
    subject:
      mention && thing?.value.type === 'entity'
        ? {
            id: thing.value.id,
            label: thing.item?.label ?? mention.text,
            statements: thing.item?.statements.length,
          }
        : undefined,
    mentions: document.mentions.length,
    candidates: document.candidates.length,
    labels: (await groupsOf(document, ports.kb))?.labels.length ?? 0,
  };
}

/** `names` are the ways to read what the user gave: `source:pageId`, or a title. */
export async function tracePage(ports: TracePorts, names: string[]): Promise<PageTrace> {
  const { log, graph } = ports;
  const heads = (await Promise.all(names.map((name) => graph.findPages(name)))).flat();
  const keys = new Set(heads.map(({ page }) => pageKey(page)));
  const isOwn = ({ key = '', title = '' }: Trace): boolean =>
    keys.has(key) || names.includes(key) || (!heads.length && names.includes(title));
  const revisions: Trace[] = [];
  for await (const { value } of log.scan('revisions'))
    revisions.push(...revisionTraces(new TextDecoder().decode(value)).filter(isOwn));

  const [letters, deadLetters] = [new DeadLetters(log), [] as PageTrace['deadLetters']];
  for (const listed of await letters.list()) {
    const { id, at, position, reason, settled } = listed;
    const traces = letterTraces(Buffer.from(JSON.stringify(await letters.whole(listed))));
    if (traces.some((trace) => isOwn(trace) || names.includes(trace.title ?? '')))
      deadLetters.push({ id, at, position, reason, settled });
  }
  const erasures = new Erasures(log);
  await erasures.catchUp();
  const purges = erasures
    .all()
    .filter(
      ({ page, titles }) =>
        isOwn({ key: pageKey(page) }) || names.some((name) => titles.includes(digest(name))),
    );

  const pages = [...new Set([...keys, ...revisions.flatMap(({ key }) => key ?? [])])].sort();
  if (pages.length > 1)
    throw new UsageError(`${pages.length} pages have that title: name one of ${pages.join(', ')}`);
  if (!pages.length && !deadLetters.length && !purges.length)
    throw new UsageError(
      `No store knows "${names[0]}". Give its exact title or source:pageId, and check that it is in the input and in scope`,
    );

  const [[head], [page = names[0] ?? '']] = [heads, pages];
  const id = storableId(page);
  const [stored] = await graph.pages([id]);
  const rows = await graph.select(
    'MATCH (:Page {id: $id})<-[:ON_PAGE]-(e:Evidence) RETURN DISTINCT e.factId AS id',
    { id },
  );
  const facts = await graph.facts(rows.map(({ id }) => String(id)).sort());
  return {
    page,
    revisions: revisions
      .filter(({ refused }) => !refused)
      .map(({ revisionId, timestamp }) => ({ revisionId, timestamp })),
    deadLetters,
    purged: purges.length > 0,
    stored: head && { title: head.page.title, ...head.version },
    analysis: stored && (await analysisOf(stored, ports)),
    facts: facts.map((fact) => ({ ...fact, evidence: fact.evidence.filter((one) => one.page === id) })),
  };
}
