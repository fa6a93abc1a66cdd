/** Finds messages by any of their keys. */
export class MessageIndex<Message> {
  readonly #byKey = new Map<string, Set<Message>>();

  constructor(private readonly keysOf: (message: Message) => string[]) {}

  get size(): number {
    return this.#byKey.size;
  }

  get(key: string): Message[] {
    return [...(this.#byKey.get(key) ?? [])];
  }

  replace(before: Message | undefined, after: Message | undefined): void {
    if (before)
      for (const key of this.keysOf(before))
        if (this.#byKey.get(key)?.delete(before) && !this.#byKey.get(key)?.size) this.#byKey.delete(key);
    if (after)
      for (const key of this.keysOf(after))
        this.#byKey.set(key, (this.#byKey.get(key) ?? new Set<Message>()).add(after));
  }
}
