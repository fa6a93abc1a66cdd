import type { VerdictMessage } from '../../../schemas/verdict.js';

/** So many can be undone, of all reviewers together. */
const MOST_TURNS = 10_000;

/** One action of a reviewer. */
export interface Turn {
  id: string;
  by: string | undefined;
  /** Its messages, each with the one that its fact had until then. */
  steps: { given: VerdictMessage; before: VerdictMessage | undefined }[];
  /** Another reviewer's message, which made one of its own void, and so all that followed. */
  barredBy?: VerdictMessage;
}

/** The latest turns that are not undone, as the `verdicts` topic tells them. */
export class Turns {
  /** The oldest first. */
  readonly #turns = new Map<string, Turn>();

  get(id: string): Turn | undefined {
    return this.#turns.get(id);
  }

  lastOf(reviewer: string): Turn | undefined {
    return [...this.#turns.values()].findLast(({ by, steps }) => by === reviewer && steps.length);
  }

  /** Notes the topic's next message, and says whether it counts. An undo ends its turn even where it is void. */
  admit(given: VerdictMessage, before?: VerdictMessage, barredBy?: VerdictMessage): boolean {
    const { turn: id, by, undoes } = given;
    if (undoes !== undefined) this.#turns.delete(undoes);
    if (undoes !== undefined || id === undefined) return !barredBy;
    const turn = this.#turns.get(id) ?? { id, by, steps: [] };
    this.#turns.set(id, turn);
    if (this.#turns.size > MOST_TURNS) this.#turns.delete(this.#turns.keys().next().value!);
    turn.barredBy ??= barredBy;
    if (!turn.barredBy) turn.steps.push({ given, before });
    return !turn.barredBy;
  }
}
