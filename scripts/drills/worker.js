import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/src/app/cli/main.js', import.meta.url));
const PROBE = new URL('probe.js', import.meta.url).href;

const running = new Set();
process.on('exit', () => running.forEach((worker) => worker.signal('SIGKILL')));

/** One process of the real command line, which a drill can hold at any boundary that `probe.js` names. */
export class Worker {
  log = '';
  /** Samples of `{ live, rss }` in bytes. */
  memory = [];
  /** Its exit code or signal, once it has ended. */
  end;
  #child;
  #rules = new Set();

  /** `launcher` is a command that runs the rest of its line in its own place. */
  constructor(args, { logFile, launcher = [] }) {
    const env = Object.entries(process.env).filter(([name]) => !/^FACTSTREAM_(?!NATIVE_HOME)/.test(name));
    const [command, ...rest] = [
      ...launcher,
      process.execPath,
      '--expose-gc',
      '--import',
      PROBE,
      MAIN,
      ...args,
    ];
    this.name = args[0];
    this.#child = spawn(command, rest, {
      env: Object.fromEntries(env),
      // In our process group, a stopped worker could be sent SIGHUP.
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    running.add(this);
    this.#child.stderr.setEncoding('utf8').on('data', (text) => {
      this.log += text;
      appendFileSync(logFile, text.replace(/^(?=.)/gm, `${this.name} ${this.#child.pid}: `));
    });
    this.#child.on('message', (message) => this.#hear(message));
    this.ended = new Promise((resolve) =>
      this.#child.on('close', (code, signal) => resolve((this.end = signal ?? code))),
    ).finally(() => running.delete(this));
  }

  /** Calls `rule` with the pages at hand, each time the worker is at `point`. It may give an order for the probe. */
  at(point, rule) {
    const entry = { point, rule };
    this.#rules.add(entry);
    return () => this.#rules.delete(entry);
  }

  /** Resolves once the worker is at `point` for the `nth` time with pages that fit. It stays there until released. */
  reach(point, { nth = 1, where = () => true } = {}) {
    const reached = new Promise((resolve) => {
      const forget = this.at(point, (pages) => {
        if (!where(pages) || --nth > 0) return undefined;
        forget();
        return new Promise((release) => resolve({ pages, release }));
      });
    });
    return Promise.race([reached, this.ended.then(() => this.#fail(`before it came to "${point}"`))]);
  }

  signal(name) {
    this.#child.kill(name);
  }

  async kill() {
    this.signal('SIGKILL');
    if ((await this.ended) !== 'SIGKILL') this.#fail('before it was killed');
  }

  killTensors() {
    const { pid } = this.#child;
    const [child] = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/);
    process.kill(Number(child), 'SIGKILL');
  }

  async succeed() {
    if ((await this.ended) !== 0) this.#fail('where it should have succeeded');
  }

  stop() {
    this.signal('SIGTERM');
    return this.succeed();
  }

  async #hear({ memory, id, point, pages }) {
    if (memory) return void this.memory.push(memory);
    let order;
    for (const entry of [...this.#rules]) if (entry.point === point) order ??= await entry.rule(pages);
    this.#child.send({ id, order: order ?? {} }, () => undefined);
  }

  #fail(when) {
    throw new Error(`${this.name} ended (${this.end}) ${when}: ${this.log.trim().split('\n').at(-1)}`);
  }
}
