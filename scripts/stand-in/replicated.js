/** A store twice over: changes are decided on the primary, and the API reads a replica that may lag. */
export class Replicated {
  #replica;
  #backlog = [];
  #lagMs;

  constructor(createStore, lagMs) {
    this.primary = createStore();
    this.#replica = createStore();
    this.#lagMs = lagMs;
  }

  write(change) {
    change(this.primary);
    this.#backlog.push({ change, time: Date.now() });
    this.#catchUp();
  }

  get replica() {
    this.#catchUp();
    return this.#replica;
  }

  #catchUp() {
    const lagMs = this.#lagMs();
    while (this.#backlog.length > 0 && (lagMs === 0 || this.#backlog[0].time + lagMs <= Date.now())) {
      this.#backlog.shift().change(this.#replica);
    }
  }
}
