import { type Heading, readHeading } from '../outline.js';
import type { RunningText } from '../paragraph.js';
import { CITATIONS, stripMarks } from './marks.js';
import { type WikitextProse, readRunningText } from './running-text.js';

export type Block = Heading | 'table' | 'end of table' | Lines;

/** A heading in a page that has lost its line breaks. */
const RUN_IN_HEADING = /(?<=[^\p{L}\p{N}\s] {1,4})(={2,6}) ?\p{Lu}[^=\n]{0,80}\1(?=\s|$)/gu;
const ENDS_SENTENCE = /[.!?。！？]["'”’»)]{0,3}$/;
/** An English clause has a pronoun for its subject, an auxiliary or a past tense. */
const CLAUSE = new RegExp(
  '\\b(?:He|She|They|It|he|she|is|are|was|were|has|have|had|will|would|can|may|must|did|does|became|began|won|lost|' +
    'led|left|wrote|took|made|ran|held|met|gave|went|came|sang|taught|built|sold|spent|said|grew|[a-z]{2,20}ed(?! by))\\b',
);

/** The words outside links, brackets and quotation marks: a list of titles is full of verbs. */
function ownWords({ text, links }: RunningText): string {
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

/** A paragraph or a list item. It is read only when asked for, as those of tables and appendices never are. */
class Lines {
  #read?: { prose?: WikitextProse };

  constructor(
    private readonly lines: string[],
    private readonly titles: readonly string[],
    private readonly listed: boolean,
  ) {}

  get prose(): WikitextProse | undefined {
    if (!this.#read) {
      const passage = readRunningText(this.lines, this.titles);
      this.#read = isProse(passage.body, this.listed) ? { prose: passage } : {};
    }
    return this.#read.prose;
  }
}

/** Groups the lines of marked text, whose links refer to `titles`. */
export function readBlocks(expanded: string, titles: readonly string[]): Block[] {
  const blocks: Block[] = [];
  let lines: string[] = [];
  const flush = (next?: Block): void => {
    if (lines.length) blocks.push(new Lines(lines, titles, false));
    if (next) blocks.push(next);
    lines = [];
  };

  const mended = expanded.includes(' ==') ? expanded.replace(RUN_IN_HEADING, '\n$&\n') : expanded;
  for (const marked of mended.split('\n')) {
    const line = stripMarks(marked).trim();
    const heading = readHeading(line);
    if (heading) flush({ ...heading, title: readRunningText([heading.title], titles).body.text });
    else if (/^[:\s]*\{\|/.test(line)) flush('table');
    else if (line.startsWith('|}')) flush('end of table');
    else if (!line) {
      // A reference on a line of its own is that of the line before.
      if (lines.length) lines[lines.length - 1] += marked.match(CITATIONS)?.join('') ?? '';
      flush();
    }
    // An indented line in italics is a note to the reader, such as "For the ship, see …".
    else if (/^(?:[|!;]|----|:+\s*''[^'])/.test(line)) flush();
    else if (/^[*#:]/.test(line)) flush(new Lines([marked.replace(/[*#:;]+/, '')], titles, true));
    else lines.push(marked);
  }
  flush();
  return blocks;
}
