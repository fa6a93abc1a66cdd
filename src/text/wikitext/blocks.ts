import { decodeXML } from 'entities';
import { Outline, type Paragraph, readHeading } from '../paragraph.js';
import { Citations } from './citations.js';
import { expand } from './expand.js';
import { Links } from './links.js';
import { CITATIONS, stripMarks } from './marks.js';
import { readRunningText, type RunningText } from './running-text.js';
import { stripTags } from './tags.js';

const REDIRECT = /^\s*#(?:redirect|weiterleitung|redirection|redirección|rinvia|перенаправление)[\s:]*\[\[/i;
/** A heading in a page that has lost its line breaks. */
const RUN_IN_HEADING = /(?<=[^\p{L}\p{N}\s] {1,4})(={2,6}) ?\p{Lu}[^=\n]{0,80}\1(?=\s|$)/gu;
const ENDS_SENTENCE = /[.!?。！？]["'”’»)]{0,3}$/;
/** An English clause has a pronoun for its subject, an auxiliary or a past tense. */
const CLAUSE = new RegExp(
  '\\b(?:He|She|They|It|he|she|is|are|was|were|has|have|had|will|would|can|may|must|did|does|became|began|won|lost|' +
    'led|left|wrote|took|made|ran|held|met|gave|went|came|sang|taught|built|sold|spent|said|grew|[a-z]{2,20}ed(?! by))\\b',
);

/** Whether a sentence still holds wikitext, which only broken markup leaves. */
export function hasMarkup(text: string): boolean {
  return /\{\{|\}\}|\[\[|\]\]|\||<\/?ref\b|<!--|-->|&nbsp;|={2}[^=]{1,80}={2}|\[https?:/i.test(text);
}

/** Text that was cut out of an XML dump by hand still has every tag escaped. */
function unescaped(wikitext: string): string {
  const isEscaped = !wikitext.includes('<') && /&lt;(?:\/ref|ref |!--)/.test(wikitext);
  return isEscaped ? decodeXML(wikitext) : wikitext;
}

/** The words outside links, brackets and quotation marks: a list of titles is full of verbs. */
function ownWords({ text, links }: Pick<Paragraph, 'text' | 'links'>): string {
  const unlinked = links.map(({ start }, at) => text.slice(links[at - 1]?.end ?? 0, start));
  return `${unlinked.join(' ')} ${text.slice(links.at(-1)?.end ?? 0)}`.replace(/\([^()]*\)|"[^"]*"/g, '');
}

/** A list item must be a full sentence. Any other line need only be more than a label, such as a bold "Albums". */
function isProse(paragraph: RunningText, listed: boolean): boolean {
  const { text, bold } = paragraph;
  const ends = ENDS_SENTENCE.test(text.slice(-4));
  if (listed) return ends && !/^\p{Ll}/u.test(text) && CLAUSE.test(ownWords(paragraph));
  if (ends) return true;
  const allBold = bold[0]?.start === 0 && bold[0].end >= text.length - 1;
  const words = ownWords(paragraph);
  return !allBold && (CLAUSE.test(words) || (words.match(/ \p{Ll}|。/gu) ?? []).length >= 2);
}

/** The paragraphs of running text, and the list items that are sentences. */
export function wikitextParagraphs(wikitext: string): Paragraph[] {
  if (REDIRECT.test(wikitext)) return [];
  const [links, citations] = [new Links(), new Citations()];
  const expanded = expand(
    citations.withShortNotes(stripTags(stripMarks(unescaped(wikitext)).replace(/\r\n?/g, '\n'), citations)),
    links,
  );
  const page = { titles: links.titles, sources: citations.all };

  const outline = new Outline();
  const paragraphs: Paragraph[] = [];
  let lines: string[] = [];
  let tableDepth = 0;
  const flush = (listed = false): void => {
    if (lines.length === 0) return;
    const paragraph = readRunningText(lines, page);
    if (isProse(paragraph, listed)) paragraphs.push({ ...paragraph, section: outline.section });
    lines = [];
  };

  for (const marked of expanded.replace(RUN_IN_HEADING, '\n$&\n').split('\n')) {
    const line = stripMarks(marked).trim();
    const heading = readHeading(line);
    if (heading) {
      flush();
      outline.enter(heading.level, readRunningText([heading.title], page).text);
      // A template may have closed the table, unseen by us.
      tableDepth = 0;
    } else if (/^[:\s]*\{\|/.test(line)) {
      flush();
      tableDepth++;
    } else if (tableDepth > 0) {
      if (line.startsWith('|}')) tableDepth--;
    } else if (!line && lines.length) {
      // A reference on a line of its own is that of the line before.
      lines[lines.length - 1] += marked.match(CITATIONS)?.join('') ?? '';
      flush();
    } else if (!line || outline.inAppendix || /^(?:[|!;]|----)/.test(line)) {
      flush();
    } else if (/^[*#:]/.test(line)) {
      flush();
      // An indented line in italics is a note to the reader, such as "For the ship, see …".
      if (!/^:+\s*''[^']/.test(line)) lines = [marked.replace(/[*#:;]+/, '')];
      flush(true);
    } else lines.push(marked);
  }
  flush();
  return paragraphs;
}
