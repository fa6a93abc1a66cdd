import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createWriteStream, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa, execaSync } from 'execa';

const [START_TIMEOUT_MS, STOP_TIMEOUT_MS, POLL_MS] = [180_000, 30_000, 100];

export interface ServerOptions {
  /** Holds the settings, the log and the data. Data already there is kept. */
  folder: string;
  /** Any free port by default. */
  port?: number;
  /** Whether the server outlives this process. */
  detached?: boolean;
}

export interface Server {
  /** What a client connects to. */
  address: string;
  pid: number;
  /** Shuts the server down cleanly. */
  stop: () => Promise<void>;
  kill: () => Promise<void>;
}

interface Launch extends ServerOptions {
  command: 'java' | 'php';
  args: string[];
  env?: Record<string, string>;
  address: string;
  /** What the log says once the server takes requests. */
  ready: RegExp;
}

/** Kept in the server's folder. Pids are reused, so only the tag on its command line shows that a process is ours. */
type ProcessRecord = Pick<Server, 'address' | 'pid'> & { tag: string };

const recordPath = (folder: string): string => join(folder, 'process.json');

export async function startServer({
  command,
  args,
  env,
  folder,
  address,
  ready,
  detached,
}: Launch): Promise<Server> {
  const logPath = join(folder, 'server.log');
  const log = createWriteStream(logPath);
  await once(log, 'open');
  const tag = `${command === 'java' ? '-D' : '-d'}factstream.server=${randomUUID()}`;
  const child = execa(command, [tag, ...args], {
    cwd: folder,
    env,
    detached,
    stdio: ['ignore', log, log],
    killSignal: 'SIGKILL',
    reject: false,
  });
  child.unref();
  log.close();
  writeFileSync(recordPath(folder), JSON.stringify({ pid: child.pid, tag, address }));

  const isReady = (): boolean => ready.test(readFileSync(logPath, 'utf8'));
  const hasEnded = (): boolean => !child.pid || (child.exitCode ?? child.signalCode) !== null;
  await waitUntil(() => isReady() || hasEnded(), START_TIMEOUT_MS);
  const server = runningServer(folder);
  if (server && isReady()) return server;
  await server?.kill();
  throw new Error(`The server for ${address} did not start: see ${logPath}`);
}

/** The server that any process started in `folder`, if it still runs. */
export function runningServer(folder: string): Server | undefined {
  if (!existsSync(recordPath(folder))) return undefined;
  const { pid, tag, address } = JSON.parse(readFileSync(recordPath(folder), 'utf8')) as ProcessRecord;
  const isRunning = (): boolean => commandLine(pid).includes(tag);
  async function end(...signals: NodeJS.Signals[]): Promise<void> {
    for (const signal of signals) {
      if (isRunning()) process.kill(pid, signal);
      await waitUntil(() => !isRunning(), STOP_TIMEOUT_MS);
    }
    rmSync(recordPath(folder), { force: true });
  }
  return isRunning()
    ? { address, pid, stop: () => end('SIGTERM', 'SIGKILL'), kill: () => end('SIGKILL') }
    : undefined;
}

function commandLine(pid: number): string {
  try {
    // Slim Linux images have no `ps`.
    if (process.platform === 'linux') return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    return execaSync`ps -ww -o args= -p ${pid}`.stdout;
  } catch {
    return '';
  }
}

async function waitUntil(condition: () => boolean, timeoutMs: number): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  while (!condition() && Date.now() < deadline) await sleep(POLL_MS);
}
