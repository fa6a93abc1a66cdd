import { spawn, type ChildProcess } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { createBirpc } from 'birpc';
import { noop } from 'es-toolkit';
import { CLEAN_ENV, FACTSTREAM } from '../workspace.js';
import type { MemorySample, Order, PagesAtHand, Point, ProbeCalls } from './protocol.js';

const PROBE = ['--expose-gc', '--import', new URL('probe.js', import.meta.url).href];

type Rule = (pages: PagesAtHand) => Promise<Order | undefined> | Order | undefined;
type Arrival = { nth?: number; where?: (page: PagesAtHand[number]) => boolean };
/** Lets a worker that is held go on. */
type Release = (order?: Order) => void;

const running = new Set<Worker>();
process.on('exit', () => running.forEach((worker) => worker.signal('SIGKILL')));

/** One process of the real command line, which a drill can hold at any boundary between its effects. */
export class Worker {
  log = '';
  readonly memory: MemorySample[] = [];
  /** Its exit code or signal, once it has ended. */
  end?: number | string | null;
  readonly ended: Promise<unknown>;
  readonly #child: ChildProcess;
  readonly #rules = new Map<Rule, Point>();

  /** `launcher` is a command that runs the rest of its line in its own place. */
  constructor(
    private readonly args: string[],
    logFile: string,
    launcher: string[] = [],
  ) {
    const [command = '', ...rest] = [...launcher, process.execPath, ...PROBE, FACTSTREAM, ...args];
    // In our process group, a stopped worker could be sent SIGHUP.
    const child = spawn(command, rest, {
      env: CLEAN_ENV,
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.#child = child;
    running.add(this);
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.log += text;
      appendFileSync(logFile, text.replace(/^(?=.)/gm, `${args[0]} ${child.pid}: `));
    });
    createBirpc<object, ProbeCalls>(
      {
        pass: (point, pages) => this.#orderAt(point, pages),
        sample: (memory) => void this.memory.push(memory),
      },
      { post: (message: object) => child.send(message, noop), on: (hear) => child.on('message', hear) },
    );
    this.ended = new Promise((resolve) =>
      child.on('close', (code, signal) => resolve((this.end = signal ?? code))),
    );
    void this.ended.then(() => running.delete(this));
  }

  /** Calls `rule` each time that the worker is at `point`. */
  at(point: Point, rule: Rule): void {
    this.#rules.set(rule, point);
  }

  /** Resolves once the worker is at `point` for the `nth` time with a page that fits. It stays there until released. */
  reach(point: Point, { nth = 1, where }: Arrival = {}): Promise<Release> {
    const reached = new Promise<Release>((resolve) => {
      const rule: Rule = (pages) => {
        if ((where && !pages.some(where)) || --nth > 0) return undefined;
        this.#rules.delete(rule);
        return new Promise<Order | undefined>(resolve);
      };
      this.at(point, rule);
    });
    return Promise.race([reached, this.ended.then(() => this.fail(`before it came to "${point}"`))]);
  }

  /** Resolves once the worker has gone past `point`. */
  async pass(point: Point): Promise<void> {
    (await this.reach(point))();
  }

  signal(name: NodeJS.Signals): void {
    this.#child.kill(name);
  }

  async kill(): Promise<void> {
    this.signal('SIGKILL');
    if ((await this.ended) !== 'SIGKILL') this.fail('before it was killed');
  }

  killTensors(): void {
    const { pid } = this.#child;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8');
    for (const child of children.trim().split(' ')) process.kill(parseInt(child), 'SIGKILL');
  }

  async succeed(): Promise<void> {
    if ((await this.ended) !== 0) this.fail('where it should have succeeded');
  }

  stop(): Promise<void> {
    this.signal('SIGTERM');
    return this.succeed();
  }

  get lastWords(): string | undefined {
    return this.log.trim().split('\n').at(-1);
  }

  fail(when: string): never {
    throw new Error(`${this.args[0]} ended (${this.end}) ${when}: ${this.lastWords}`);
  }

  async #orderAt(point: Point, pages: PagesAtHand): Promise<Order> {
    let order;
    for (const [rule, at] of [...this.#rules]) if (at === point) order ??= await rule(pages);
    return order ?? {};
  }
}
