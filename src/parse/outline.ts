/** Every sentence carries its heading, so an endless heading would multiply a page's size. */
const MAX_HEADING_LENGTH = 200;

const APPENDIX = new RegExp(
  '^(?:(?:foot|end|explanatory )?notes?|references?|citations|sources|see also|external links?|further reading|' +
    'bibliography|(?:works|literature) cited|(?:cited|general|primary|secondary) (?:sources|references|works))' +
    '(?:(?:,| and| &) (?:notes|footnotes|references|citations|sources|external links|further reading))*:?$',
  'i',
);

/** Follows a page's headings, to know the present section and whether it lies within an appendix. */
export class Outline {
  section = '';
  #appendixLevel: number | undefined;

  /** `prose` has the headings that start no appendix in this kind of page. */
  constructor(private readonly prose?: RegExp) {}

  get inAppendix(): boolean {
    return this.#appendixLevel !== undefined;
  }

  enter({ level, title }: Heading): void {
    this.section = title.slice(0, MAX_HEADING_LENGTH);
    if (this.#appendixLevel !== undefined && level > this.#appendixLevel) return;
    this.#appendixLevel = APPENDIX.test(this.section) && !this.prose?.test(this.section) ? level : undefined;
  }
}

export interface Heading {
  level: number;
  title: string;
}

/** Reads a trimmed line such as `== Life ==`. */
export function readHeading(line: string): Heading | undefined {
  let level = 0;
  while (level < 6 && 2 * level + 2 < line.length && line[level] === '=' && line.at(-1 - level) === '=')
    level++;
  return level ? { level, title: line.slice(level, -level).trim() } : undefined;
}
