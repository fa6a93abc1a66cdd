import type { JoinChange, JoinMessage } from '../../../schemas/join.js';
import { MessageIndex } from './message-index.js';

type Pair = Pick<JoinChange, 'one' | 'other'>;

/** A message, with the one that its pair had until then. */
export interface JoinTurn {
  given: JoinMessage;
  before: JoinMessage | undefined;
}

const keyOf = ({ one, other }: Pair): string => [one, other].sort().join();

/** The message as nobody's action, for other ids that are to share its fate. */
export function following(given: JoinMessage): JoinMessage {
  const { one, other } = given.follows ?? given;
  return { ...given, by: undefined, undoes: undefined, pages: [], follows: { one, other } };
}

/** What reviewers have merged and kept apart, as the `verdicts` topic tells it. Entities go by their keys. */
export class Joins {
  readonly #last = new Map<string, JoinMessage>();
  readonly #standing = {
    byEntity: new MessageIndex<JoinMessage>(({ page, one, other }) =>
      page === undefined ? [one, other] : [],
    ),
    byPage: new MessageIndex<JoinMessage>(({ page }) => (page === undefined ? [] : [page])),
    bySentence: new MessageIndex<JoinMessage>(({ bound = [] }) =>
      bound.flatMap(({ sentences }) => sentences),
    ),
  };
  readonly #followers = new MessageIndex<JoinMessage>(({ follows }) => (follows ? [keyOf(follows)] : []));
  readonly #turns: JoinTurn[] = [];

  get hasPairs(): boolean {
    return this.#standing.byEntity.size > 0;
  }

  get pointsAtSentences(): boolean {
    return this.#standing.bySentence.size > 0;
  }

  lastOn(pair: Pair): JoinMessage | undefined {
    return this.#last.get(keyOf(pair));
  }

  followersOf(pair: Pair): JoinMessage[] {
    return this.#followers.get(keyOf(pair));
  }

  /** What stands of this entity and others. */
  pairsOf(entity: string): JoinMessage[] {
    return this.#standing.byEntity.get(entity);
  }

  /** What stands of a page's namesakes. */
  givenOn(page: string): JoinMessage[] {
    return this.#standing.byPage.get(page);
  }

  /** What stands of the names that are bound to a page with this sentence. */
  givenIn(sentence: string): JoinMessage[] {
    return this.#standing.bySentence.get(sentence);
  }

  /** The entities that a page names, and does not mean. */
  apartOn(page: string): ReadonlySet<string> {
    return new Set(this.givenOn(page).map(({ one }) => one));
  }

  /** The item that a name is merged with, if just one. */
  itemOf(entity: string): string | undefined {
    const [merge, rival] = this.pairsOf(entity).filter(
      ({ one, item, join }) => one === entity && item && join === 'same',
    );
    return rival ? undefined : merge?.item;
  }

  /** The reviewer's last that is not undone, and whose pair no other reviewer has judged since. */
  lastOf(reviewer: string): JoinTurn | undefined {
    return this.#turns.findLast(({ given }) => given.by === reviewer && this.lastOn(given)?.by === reviewer);
  }

  take(message: JoinMessage): void {
    const { by, undoes, follows } = message;
    // A worker may have sent it while a reviewer judged either pair.
    if (follows && (this.lastOn(message)?.join || keyOf(follows) === keyOf(message))) return;
    const undone = undoes && by !== undefined ? this.lastOf(by) : undefined;
    if (undone) this.#turns.splice(this.#turns.indexOf(undone), 1);
    if (!undoes && by !== undefined) this.#turns.push({ given: message, before: this.lastOn(message) });
    // An undo gives the pair back to whoever had judged it before.
    const given = undone?.before ?? message;
    const judged = given.follows && this.lastOn(given.follows);
    const { join } = judged && !judged.follows ? judged : given;
    for (const one of [given, ...this.followersOf(given)]) this.#set({ ...one, join });
  }

  #set(message: JoinMessage): void {
    const before = this.lastOn(message);
    this.#last.set(keyOf(message), message);
    this.#followers.replace(before, message);
    for (const index of Object.values(this.#standing))
      index.replace(before, message.join ? message : undefined);
  }
}
