import { MAX_TEXT_BYTES } from '../../schemas/revision.js';
import { BadMessageError } from '../../src/core/ports/errors.js';
import { UnreadableError, type InputItem } from '../../src/core/ports/input.js';
import type { Logger } from '../../src/core/ports/logger.js';
import { revisionOf } from '../../src/parse/revision.js';
import type { InputSettings } from './input-settings.js';
import { readElements, type XmlElement } from './xml-elements.js';
import {
  gatherRevisions,
  hiddenAfterVisible,
  isHidden,
  latestOfEachPage,
  type DumpEvent,
  type DumpRevision,
} from './xml-revisions.js';

const UNNAMED_SOURCE = 'mediawiki';

/** The revisions of the wikitext articles in a MediaWiki dump or export. */
export async function* readXmlDump(
  name: string,
  bytes: AsyncIterable<Buffer>,
  { source, latestOnly }: InputSettings,
  logger: Logger,
): AsyncGenerator<InputItem> {
  const skipped = new Map<string, number>();
  const events = articlesOnly(refusingStubs(name, gatherRevisions(readElements(name, bytes))), skipped);
  let [number, unnamed] = [0, false];
  try {
    for await (const revision of latestOnly ? latestOfEachPage(events) : hiddenAfterVisible(events)) {
      const wiki = source ?? revision.page.site.source;
      if (!wiki && !unnamed)
        logger.warn(
          `${name} does not name its wiki, so its source is "${UNNAMED_SOURCE}": set it with --source`,
        );
      unnamed ||= !wiki;
      yield itemOf(revision, wiki || UNNAMED_SOURCE, ++number);
    }
    if (!number && !skipped.size) logger.warn(`${name} holds no revision of any page`);
  } finally {
    for (const [reason, pages] of skipped)
      logger.info(
        `Skipped ${pages.toLocaleString('en')} ${pages === 1 ? 'page' : 'pages'} of ${name}: ${reason}`,
      );
  }
}

/** Such a `<text>` is empty, but its revision was not: reading it as blank would retract the page's facts. */
function isLeftOut({ text, attributes: { bytes, id, location, deleted } }: XmlElement): boolean {
  if (text || deleted !== undefined) return false;
  return bytes === undefined ? (id ?? location) !== undefined : Number(bytes) > 0;
}

/** A full dump too may have lost a revision's text, so a stub dump is one that starts by pointing at it. */
async function* refusingStubs(name: string, events: AsyncIterable<DumpEvent>): AsyncGenerator<DumpEvent> {
  let sawText = false;
  for await (const event of events) {
    const text = event === 'page-end' ? undefined : event.text;
    if (!sawText && text && isLeftOut(text) && (text.attributes.id ?? text.attributes.location))
      throw new UnreadableError(
        `${name} line ${text.line}: a stub dump has no text: use a pages-articles or pages-meta-history dump`,
      );
    sawText ||= Boolean(text?.text);
    yield event;
  }
}

function reasonToSkip({
  page: { site, ns, title = '' },
  model = 'wikitext',
}: DumpRevision): string | undefined {
  if (ns === undefined ? !site.isArticle(title) : ns !== '0') return 'not in the article namespace';
  return model === 'wikitext' ? undefined : 'the content model is not wikitext';
}

/** Counts the pages that lose revisions in `skipped`, by reason. */
async function* articlesOnly(
  events: AsyncIterable<DumpEvent>,
  skipped: Map<string, number>,
): AsyncGenerator<DumpEvent> {
  let counted = false;
  for await (const event of events) {
    const reason = event === 'page-end' ? undefined : reasonToSkip(event);
    if (!reason) yield event;
    else if (!counted) skipped.set(reason, (skipped.get(reason) ?? 0) + 1);
    counted = event !== 'page-end' && (counted || reason !== undefined);
  }
}

function itemOf(revision: DumpRevision, source: string, number: number): InputItem {
  const { page, line, id, timestamp, text } = revision;
  const hidden = isHidden(revision);
  // Cloning copies each string out of the chunk that V8 would otherwise keep alive for it.
  const header = structuredClone({
    source,
    pageId: page.id ?? page.title,
    title: page.title,
    url: page.title && page.site.url(page.title),
    revisionId: id,
    timestamp,
  });
  const fields = { ...header, ...(hidden ? { kind: 'suppress' } : { text: text?.text }) };
  const bad = (reason: string): InputItem => ({ number, line, reason, text: JSON.stringify(fields) });
  if (!text || isLeftOut(text)) return bad('the dump leaves out the text of this revision');
  if (text.truncated && !hidden)
    return bad(`text is over the limit of ${MAX_TEXT_BYTES} bytes (2 MiB): split the page`);
  try {
    return { number, line, revision: revisionOf(fields) };
  } catch (error) {
    if (!(error instanceof BadMessageError)) throw error;
    return bad(error.message);
  }
}
