import type { Role, TensorProcess } from './tensor-process.js';

export interface Lifecycle<Its extends Role, Model> {
  start(): Promise<TensorProcess<Its>>;
  load(child: TensorProcess<Its>, model: Model): Promise<unknown>;
  end(child: TensorProcess<Its>): void;
}

interface Held<Its extends Role, Model> {
  started: Promise<TensorProcess<Its>>;
  /** Once it has. */
  child?: TensorProcess<Its>;
  model?: Model;
  /** The same process, once it has that model. */
  loaded: Promise<TensorProcess<Its>>;
  lastAnswer?: Promise<unknown>;
}

/** A place for one serving process, which starts when it is first asked and is given each model before its first call. */
export class Slot<Its extends Role, Model> {
  #held?: Held<Its, Model>;

  constructor(private readonly lifecycle: Lifecycle<Its, Model>) {}

  get isStarted(): boolean {
    return this.#held !== undefined && this.#held.child?.isRunning !== false;
  }

  /** Calls are sent in order, but without waiting for answers, so that the process never waits for this one. */
  async ask<Answer>(model: Model, call: (child: TensorProcess<Its>) => Promise<Answer>): Promise<Answer> {
    // One that was killed while it was idle is no fault of this call's.
    if (!this.isStarted) this.clear();
    const held = (this.#held ??= this.#start());
    if (held.model !== model)
      held.loaded = held.loaded.then((child) => this.lifecycle.load(child, model).then(() => child));
    held.model = model;
    const answer = held.loaded.then(call);
    held.lastAnswer = answer;
    try {
      return await answer;
    } catch (error) {
      // A backend that has failed once is not to be trusted with the next call.
      if (this.#held === held) this.#held = undefined;
      this.#end(held);
      throw error;
    }
  }

  /** Ends the process once it has answered. The next call starts one. */
  clear(): void {
    const held = this.#held;
    this.#held = undefined;
    if (held) void Promise.allSettled([held.lastAnswer]).then(() => this.#end(held));
  }

  #start(): Held<Its, Model> {
    const started = this.lifecycle.start().then((child) => (held.child = child));
    const held: Held<Its, Model> = { started, loaded: started };
    return held;
  }

  #end({ started }: Held<Its, Model>): void {
    started.then((child) => this.lifecycle.end(child)).catch(() => undefined);
  }
}
