/** A store twice over: changes are decided on the primary, and the API reads a replica that may lag. */
export class Replicated<Store> {
  readonly primary: Store;
  readonly #replica: Store;
  readonly #backlog: { change: (store: Store) => void; time: number }[] = [];

  constructor(
    createStore: () => Store,
    private readonly lagMs: () => number,
  ) {
    this.primary = createStore();
    this.#replica = createStore();
  }

  write(change: (store: Store) => void): void {
    change(this.primary);
    this.#backlog.push({ change, time: Date.now() });
    this.replica();
  }

  /** The replica, with every change that has reached it by now. */
  replica(): Store {
    const reached = this.lagMs() ? Date.now() - this.lagMs() : Infinity;
    while (this.#backlog[0] && this.#backlog[0].time <= reached) this.#backlog.shift()?.change(this.#replica);
    return this.#replica;
  }
}
