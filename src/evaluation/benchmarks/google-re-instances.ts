import { z } from 'zod';
import type { Candidate, PageCandidates } from '../../../schemas/groups.js';
import type { Mention } from '../../../schemas/revision.js';
import type { Value } from '../../../schemas/value.js';
import { timeParts } from '../../facts/time.js';
import { findCandidates } from '../../labeling/candidates.js';
import { bareTitle } from '../../linking/linked-page.js';
import { linkPage } from '../../linking/link-page.js';
import { at, groupBy } from '../../lists.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../ports/knowledge-base.js';
import { readProse } from '../../text/prose.js';
import { parseRevision } from '../../text/revision.js';
import { normalizeTitle } from '../../text/wikitext/links.js';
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

interface Snippet {
  page: PageCandidates;
  /** The candidates whose value may be the fact's. */
  meant: Candidate[];
  /** Those of the same datatype that surely are not. */
  others: Candidate[];
}

const DATE = /^(\d{1,4})(?:-(\d\d))?(?:-(\d\d))?$/;
/** A name is an id's if it stands in this share of the id's snippets. */
const NAMING_SHARE = 0.6;

async function pageOf({ sub, evidences }: Proposal): Promise<{ page: PageCandidates; marked: Set<string> }> {
  const { url, snippet } = at(evidences, 0);
  const title = normalizeTitle(url.replace(/^.*?\/wiki\//, ''));
  const mentions: Mention[] = [];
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
  const revision = parseRevision(JSON.stringify(fields));
  return {
    page: findCandidates(await linkPage(revision, readProse(revision), EMPTY_KNOWLEDGE_BASE)),
    marked,
  };
}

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
export async function snippetsOf(proposals: readonly Proposal[]): Promise<Snippet[]> {
  const read = [];
  for (const proposal of proposals) read.push({ obj: proposal.obj, ...(await pageOf(proposal)) });
  const byObject = groupBy(read, ({ obj }) => obj);
  return read.map(({ obj, page, marked }) => {
    const referentOf = ({ referent }: Candidate): PageCandidates['referents'][number] =>
      at(page.referents, referent);
    const datatype = DATE.test(obj) ? 'time' : 'entity';
    const possible = page.candidates.filter((candidate) => referentOf(candidate).value.type === datatype);
    const siblings = [
      ...new Map(byObject.get(obj)?.map((other) => [other.page.referents[0]?.name, other])).values(),
    ];
    const isShared = (name: string): boolean =>
      siblings.length > 1 &&
      siblings.filter((other) => other.page.referents.some((referent) => referent.name === name)).length >=
        NAMING_SHARE * siblings.length;
    const meant = possible.filter((candidate) => {
      const { value, name } = referentOf(candidate);
      return datatype === 'time' ? isDate(value, obj) : marked.size ? marked.has(name) : isShared(name);
    });
    if (!meant.length && datatype === 'entity' && !marked.size) return { page, meant: possible, others: [] };
    return { page, meant, others: possible.filter((candidate) => !meant.includes(candidate)) };
  });
}
