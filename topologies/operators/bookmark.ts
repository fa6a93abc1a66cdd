import type { Revision } from '../../schemas/revision.js';
import { digest } from '../../src/core/identity.js';
import { isNumericId } from '../../src/core/version.js';
import type { Input, InputItem } from '../../src/core/ports/input.js';
import type { Checkpoints } from '../../src/core/ports/local-state.js';

/** The count of a file that was read to its end, which need not be unpacked again. */
const ALL = Number.MAX_SAFE_INTEGER;
const LAST_TURN = 'input turns';

/** How far one of a command's inputs has been read. */
export class Bookmark {
  readonly #keys: Record<'items' | 'lines' | 'deadLetters' | 'reading' | 'turn', string>;

  /** `setting` names all else that decides what comes of an item. `all` has the inputs named before this one so far. */
  constructor(
    private readonly checkpoints: Checkpoints,
    readonly input: Input,
    setting: string,
    private readonly all: readonly Bookmark[],
  ) {
    // A file that is named twice is read twice.
    const repeats = all.filter((other) => other.input.place === input.place).length;
    const [content, place] = [`${setting} ${input.identity} ${repeats}`, `${input.place} ${repeats}`];
    this.#keys = {
      items: `items ${content}`,
      lines: `lines ${content}`,
      deadLetters: `dead ${content}`,
      reading: `reading ${place}`,
      turn: `turn ${place}`,
    };
  }

  /** What an earlier run has done of it. */
  open(): { items: number; lines: number; deadLetters: number; isFinished: boolean } {
    const { checkpoints } = this;
    const keys = this.#keys;
    if (!this.input.identity) return { items: 0, lines: 0, deadLetters: 0, isFinished: false };
    const [last, reading] = [checkpoints.get(keys.reading), parseInt(digest(keys.items).slice(0, 12), 16)];
    // A file that is restored was read once, but what stood in its place since has displaced it.
    if ((last && last !== reading) || this.#isOvertaken())
      checkpoints.set({ [keys.items]: 0, [keys.lines]: 0, [keys.deadLetters]: 0, [keys.turn]: 0 });
    if (last !== reading) checkpoints.set({ [keys.reading]: reading });
    const items = checkpoints.get(keys.items);
    return {
      items,
      lines: checkpoints.get(keys.lines),
      deadLetters: checkpoints.get(keys.deadLetters),
      isFinished: items === ALL,
    };
  }

  /** Notes that the item has reached the log. */
  pass(item: InputItem, deadLetters: number): void {
    const keys = this.#keys;
    const turn = 'revision' in item && mayTie(item.revision) && this.checkpoints.get(LAST_TURN) + 1;
    const place = { [keys.items]: item.number, [keys.lines]: item.line, [keys.deadLetters]: deadLetters };
    const values = {
      ...(this.input.identity && place),
      ...(turn && { [keys.turn]: turn, [LAST_TURN]: turn }),
    };
    if (Object.keys(values).length) this.checkpoints.set(values);
  }

  finish(): void {
    if (this.input.identity) this.checkpoints.set({ [this.#keys.items]: ALL });
  }

  /** When it last sent a revision that may tie, or 0 if it never did. */
  get #turn(): number {
    return this.checkpoints.get(this.#keys.turn);
  }

  /** Ties go to the later input, so it must be sent again after an earlier one has been. */
  #isOvertaken(): boolean {
    const turn = this.#turn;
    return turn > 0 && this.all.slice(0, this.all.indexOf(this)).some((other) => other.#turn > turn);
  }
}

function mayTie({ revisionId, factstream }: Revision): boolean {
  return !isNumericId(revisionId) && !factstream?.snapshot;
}
