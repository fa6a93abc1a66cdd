import type { Revision } from '../../schemas/revision.js';
import { digest } from '../../src/core/identity.js';
import { isNumericId } from '../../src/core/version.js';
import type { Input, InputItem } from '../../src/core/ports/input.js';
import type { Checkpoints } from '../../src/core/ports/local-state.js';

/** The count of a file that was read to its end, which need not be unpacked again. */
const ALL = Number.MAX_SAFE_INTEGER;
const LAST_SENT = 'input turns';
/** The hash of no content. */
const GONE = -1;

/** Has whatever comes to a file's place read from its start, though it be the file that was there. */
export function noteGone(checkpoints: Checkpoints, place: string): void {
  checkpoints.set({ [contentKey(`${place} 0`)]: GONE });
}

const contentKey = (place: string): string => `reading ${place}`;

/** How far one of a command's inputs has been read. */
export class InputCursor {
  readonly #keys: Record<'items' | 'lines' | 'deadLetters' | 'content' | 'lastSent', string>;
  #done = { items: 0, lines: 0, deadLetters: 0 };
  #wasRead = false;

  /** `setting` names all else that decides what comes of an item. `all` has the inputs named before this one so far. */
  constructor(
    private readonly checkpoints: Checkpoints,
    readonly input: Input,
    setting: string,
    private readonly all: readonly InputCursor[],
  ) {
    // A file that is named twice is read twice.
    const repeats = all.filter((other) => other.input.place === input.place).length;
    const [content, place] = [`${setting} ${input.identity} ${repeats}`, `${input.place} ${repeats}`];
    this.#keys = {
      items: `items ${content}`,
      lines: `lines ${content}`,
      deadLetters: `dead ${content}`,
      content: contentKey(place),
      lastSent: `turn ${place}`,
    };
  }

  /** What an earlier run has done of it. */
  open(): { items: number; lines: number; deadLetters: number; isFinished: boolean } {
    const { checkpoints } = this;
    const keys = this.#keys;
    if (this.input.isFeed) return { items: 0, lines: 0, deadLetters: 0, isFinished: false };
    if (!this.input.identity) return { ...this.#done, isFinished: false };
    const [last, hash] = [checkpoints.get(keys.content), parseInt(digest(keys.items).slice(0, 12), 16)];
    // A file that is restored was read once, but what stood in its place since has displaced it.
    if ((last && last !== hash) || this.#isOvertaken())
      checkpoints.set({ [keys.items]: 0, [keys.lines]: 0, [keys.deadLetters]: 0, [keys.lastSent]: 0 });
    if (last !== hash) checkpoints.set({ [keys.content]: hash });
    const [items, lines] = [checkpoints.get(keys.items), checkpoints.get(keys.lines)];
    this.#done = { items, lines, deadLetters: checkpoints.get(keys.deadLetters) };
    return { ...this.#done, isFinished: items === ALL };
  }

  /** All of the input's items, from its start. */
  items(): AsyncIterable<InputItem> {
    if (this.#wasRead && !this.input.identity && !this.input.isFeed)
      throw new Error(`${this.input.name} can't be read a second time`);
    this.#wasRead = true;
    return this.input.items();
  }

  isPast(item: InputItem): boolean {
    return item.number <= this.#done.items;
  }

  /** Notes that the item has reached the log. */
  commit(item: InputItem, isDeadLetter: boolean): void {
    const keys = this.#keys;
    const deadLetters = this.#done.deadLetters + Number(isDeadLetter);
    const sent = 'revision' in item && mayTie(item.revision) && this.checkpoints.get(LAST_SENT) + 1;
    const place = { [keys.items]: item.number, [keys.lines]: item.line, [keys.deadLetters]: deadLetters };
    const values = {
      ...(this.input.identity && place),
      ...(sent && { [keys.lastSent]: sent, [LAST_SENT]: sent }),
    };
    if (Object.keys(values).length) this.checkpoints.set(values);
    this.#done = { items: item.number, lines: item.line, deadLetters };
  }

  finish(): void {
    if (this.input.identity) this.checkpoints.set({ [this.#keys.items]: ALL });
  }

  /** When it last sent a revision that may tie, or 0 if it never did. */
  get #lastSent(): number {
    return this.checkpoints.get(this.#keys.lastSent);
  }

  /** Ties go to the later input, so it must be sent again after an earlier one has been. */
  #isOvertaken(): boolean {
    const own = this.#lastSent;
    return own > 0 && this.all.slice(0, this.all.indexOf(this)).some((other) => other.#lastSent > own);
  }
}

function mayTie({ revisionId, factstream }: Revision): boolean {
  return !isNumericId(revisionId) && !factstream?.snapshot;
}
