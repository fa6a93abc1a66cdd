import type { JoinChange, JoinMessage } from '../../../schemas/join.js';

type Pair = Pick<JoinChange, 'one' | 'other'>;

/** A message, with the one that its pair had until then. */
export interface JoinTurn {
  given: JoinMessage;
  before: JoinMessage | undefined;
}

const keyOf = ({ one, other }: Pair): string => [one, other].sort().join();

/** What reviewers have merged and kept apart, as the `verdicts` topic tells it. Entities go by their keys. */
export class Joins {
  readonly #last = new Map<string, JoinMessage>();
  /** By page. */
  readonly #apart = new Map<string, Set<string>>();
  /** By entity. */
  readonly #items = new Map<string, Set<string>>();
  readonly #turns: JoinTurn[] = [];

  lastOn(pair: Pair): JoinMessage | undefined {
    return this.#last.get(keyOf(pair));
  }

  /** The entities that a page names, and does not mean. */
  apartOn(page: string): ReadonlySet<string> {
    return this.#apart.get(page) ?? new Set();
  }

  /** The item that a name is merged with, if just one. */
  itemOf(entity: string): string | undefined {
    const [item, rival] = this.#items.get(entity) ?? [];
    return rival ? undefined : item;
  }

  /** The reviewer's last that is not undone, and whose pair no other reviewer has judged since. */
  lastOf(reviewer: string): JoinTurn | undefined {
    return this.#turns.findLast(({ given }) => given.by === reviewer && this.lastOn(given)?.by === reviewer);
  }

  take(message: JoinMessage): void {
    const { one, join, page, item, by, undoes } = message;
    const undone = undoes && this.lastOf(by);
    if (undone) this.#turns.splice(this.#turns.indexOf(undone), 1);
    if (!undoes) this.#turns.push({ given: message, before: this.lastOn(message) });
    // An undo gives the pair back to whoever had judged it before.
    this.#last.set(keyOf(message), undone?.before ?? message);
    if (page !== undefined) toggle(this.#apart, page, one, join === 'apart');
    if (item !== undefined) toggle(this.#items, one, item, join === 'same');
  }
}

function toggle(sets: Map<string, Set<string>>, key: string, member: string, isIn: boolean): void {
  const set = sets.get(key) ?? new Set();
  sets.set(key, set);
  if (isIn) set.add(member);
  else set.delete(member);
}
