import { z } from 'zod';
import type { LabelledPage } from '../../../schemas/groups.js';
import type { GivenMention } from '../../../schemas/revision.js';
import type { Value } from '../../../schemas/value.js';
import type { Document, Parsed } from '../../core/document.js';
import { headingOf } from '../../encode/input.js';
import type { Pair } from '../../extract/features.js';
import { timeParts } from '../../core/time.js';
import { unlabelledPage } from '../../label/label-page.js';
import { mainSentences } from '../../label/weak-rule.js';
import { bareTitle } from '../../link/values.js';
import { at, groupBy } from '../../core/lists.js';
import { readProse } from '../../parse/prose.js';
import { parseRevision } from '../../parse/revision.js';
import { normalizeTitle } from '../../parse/wikitext/links.js';
import type { Instance } from '../trial.js';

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
}

const DATE = /^(\d{1,4})(?:-(\d\d))?(?:-(\d\d))?$/;
/** A name is an id's if it stands in this share of the id's snippets. */
const NAMING_SHARE = 0.6;

async function pageOf(
  { sub, evidences }: Proposal,
  read: Read,
): Promise<{ page: LabelledPage; marked: Set<string> }> {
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
  return { page: unlabelledPage(document, headingOf(document)), marked };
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

export function factOf({ sub, obj }: Proposal): Instance['fact'] {
  return DATE.test(obj) ? undefined : { subject: sub, value: obj };
}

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
  return pages.map(({ obj, page, marked }) => {
    const valueOf = ({ value }: Pair): Value => at(page.things, value).value;
    const datatype = DATE.test(obj) ? 'time' : 'entity';
    const possible = pairsOf(page).filter((pair) => valueOf(pair).type === datatype);
    const siblings = [...new Map(byObject.get(obj)?.map((other) => [other.page.title, other.page])).values()];
    const isShared = (name: string): boolean =>
      siblings.length > 1 &&
      siblings.filter(({ things }) => things.some(({ value }) => nameOf(value) === name)).length >=
        NAMING_SHARE * siblings.length;
    const meant = possible.filter((pair) => {
      const value = valueOf(pair);
      if (datatype === 'time') return isDate(value, obj);
      return marked.size ? marked.has(nameOf(value)) : isShared(nameOf(value));
    });
    if (!meant.length && datatype === 'entity' && !marked.size) return { page, meant: possible, others: [] };
    return { page, meant, others: possible.filter((pair) => !meant.includes(pair)) };
  });
}
