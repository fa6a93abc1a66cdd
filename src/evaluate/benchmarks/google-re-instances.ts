import { z } from 'zod';
import type { LabelledPage } from '../../../schemas/groups.js';
import type { GivenMention } from '../../../schemas/revision.js';
import type { Value } from '../../../schemas/value.js';
import type { Document, Mention, Parsed } from '../../core/document.js';
import { headingOf } from '../../encode/input.js';
import type { Pair } from '../../extract/features.js';
import { scopeOf } from '../../core/scope.js';
import { timeParts } from '../../core/time.js';
import { thingsOf, unlabelledPage } from '../../label/label-page.js';
import { mainSentences } from '../../label/weak-rule.js';
import { bareTitle } from '../../link/values.js';
import { at, groupBy } from '../../core/lists.js';
import { readProse } from '../../parse/prose.js';
import { parseRevision } from '../../parse/revision.js';
import { normalizeTitle } from '../../parse/wikitext/links.js';

export const GoogleReRecord = z.object({
  pred: z.string(),
  sub: z.string(),
  obj: z.string(),
  evidences: z.array(z.object({ url: z.string(), snippet: z.string() })).min(1),
  judgments: z.array(z.object({ judgment: z.string() })).min(1),
});
export type GoogleReRecord = z.infer<typeof GoogleReRecord>;

/** A proposed fact, without its votes. */
type Proposal = Omit<GoogleReRecord, 'judgments'>;

export type Read = (page: Parsed) => Promise<Document>;

interface Snippet {
  page: LabelledPage;
  /** The pairs whose value may be the fact's. */
  meant: Pair[];
  /** Those of the same datatype that surely are not. */
  others: Pair[];
  /** The reader's log-odds that it states the fact. */
  reading: number;
}

const DATE = /^(\d{1,4})(?:-(\d\d))?(?:-(\d\d))?$/;
/** A name is an id's if it stands in this share of the id's snippets. */
const NAMING_SHARE = 0.6;

const PROPERTIES: Record<string, string> = {
  date_of_birth: 'P569',
  place_of_birth: 'P19',
  place_of_death: 'P20',
  institution: 'P69',
  degree: 'P512',
};
/** The reader keeps no candidate that scores this low. */
const UNREAD = -8;

/** For each of a document's things, the log-odds that the subject has it as a value or a qualifier of this property. */
function readingsOf(document: Document, property: string | undefined): number[] {
  const things = thingsOf(document);
  const readings = things.map(() => UNREAD);
  const note = (id: string, mention: Mention, logit: number): void => {
    const thing = things.indexOf(document.things.get(mention)!);
    if (id === property && thing >= 0) readings[thing] = Math.max(at(readings, thing), logit);
  };
  for (const { subject, property, value, logit, roles } of document.candidates) {
    if (scopeOf(document, document.things.get(subject)?.mentions ?? []) !== 'subject') continue;
    note(property, value, logit);
    for (const role of roles) note(role.role, role.mention, role.logit);
  }
  return readings;
}

async function pageOf(
  { pred, sub, evidences }: Proposal,
  read: Read,
): Promise<{ page: LabelledPage; marked: Set<string>; readings: number[] }> {
  const { url, snippet } = at(evidences, 0);
  const title = normalizeTitle(url.replace(/^.*?\/wiki\//, ''));
  const mentions: GivenMention[] = [];
  const marked = new Set<string>();
  let removed = 0;
  const text = snippet.replace(/\(\(NAM: (.+?)\)\)/g, (whole, name: string, offset: number) => {
    mentions.push({ start: offset - removed, end: offset - removed + name.length, id: name });
    marked.add(name);
    removed += whole.length - name.length;
    return name;
  });
  const fields = {
    source: 'google-re',
    pageId: sub,
    timestamp: '2013-01-01',
    format: 'text',
    text,
    mentions,
    title,
    subject: bareTitle(title),
  };
  const prose = readProse(parseRevision(JSON.stringify(fields)));
  const document = await read({ page: { source: fields.source, pageId: sub, title }, prose });
  const readings = readingsOf(document, PROPERTIES[pred.split('/').at(-1) ?? '']);
  return { page: unlabelledPage(document, headingOf(document)), marked, readings };
}

/** The subject with each other thing, in each main sentence. */
function pairsOf(page: LabelledPage): Pair[] {
  const { subject, things } = page;
  if (subject === undefined) return [];
  return [...things.keys()]
    .filter((value) => value !== subject)
    .flatMap((value) => mainSentences(page, subject, value).map((main) => ({ subject, value, main })));
}

const nameOf = (value: Value): string => (value.type === 'entity' && value.label) || '';

function isDate(value: Value, date: string): boolean {
  if (value.type !== 'time') return false;
  const [, year, month = 0, day = 0] = DATE.exec(date) ?? [];
  const parts = timeParts(value);
  const agree = (given: number, said: number): boolean => !given || !said || given === said;
  return parts.year === Number(year) && agree(Number(month), parts.month) && agree(Number(day), parts.day);
}

/**
 * Finds each fact's value in its snippet, as distant supervision would. A date is given, and some names are marked.
 * Any other value is only a Freebase id: it is the name that its snippets share, or else any name at all.
 */
export async function snippetsOf(proposals: readonly Proposal[], read: Read): Promise<Snippet[]> {
  const pages = [];
  for (const proposal of proposals) pages.push({ obj: proposal.obj, ...(await pageOf(proposal, read)) });
  const byObject = groupBy(pages, ({ obj }) => obj);
  return pages.map(({ obj, page, marked, readings }) => {
    const valueOf = ({ value }: Pair): Value => at(page.things, value).value;
    const datatype = DATE.test(obj) ? 'time' : 'entity';
    const possible = pairsOf(page).filter((pair) => valueOf(pair).type === datatype);
    const siblings = [...new Map(byObject.get(obj)?.map((other) => [other.page.title, other.page])).values()];
    const isShared = (name: string): boolean =>
      siblings.length > 1 &&
      siblings.filter(({ things }) => things.some(({ value }) => nameOf(value) === name)).length >=
        NAMING_SHARE * siblings.length;
    const named = possible.filter((pair) => {
      const value = valueOf(pair);
      if (datatype === 'time') return isDate(value, obj);
      return marked.size ? marked.has(nameOf(value)) : isShared(nameOf(value));
    });
    const meant = !named.length && datatype === 'entity' && !marked.size ? possible : named;
    const reading = Math.max(UNREAD, ...meant.map(({ value }) => at(readings, value)));
    return { page, meant, others: possible.filter((pair) => !meant.includes(pair)), reading };
  });
}
