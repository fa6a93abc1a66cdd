import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const START_TIMEOUT_MS = 180_000;
const STOP_TIMEOUT_MS = 30_000;
const POLL_MS = 100;

/**
 * @typedef {object} Server
 * @property {string} address What a client connects to.
 * @property {() => Promise<void>} stop Shuts the server down cleanly, so that its folder can be started again.
 * @property {() => Promise<void>} kill Ends it at once.
 */

/**
 * Runs a server whose log and process record live in `folder`, and waits until the log matches `ready`.
 * Unless it is `detached`, the server ends with this process. `define` is the command's flag for a setting.
 * @returns {Promise<Server>}
 */
export async function startServer({ command, define, args, env, folder, address, ready, detached }) {
  const logPath = join(folder, 'server.log');
  const log = openSync(logPath, 'w');
  const tag = `${define}factstream.server=${randomUUID()}`;
  const child = spawn(command, [tag, ...args], {
    cwd: folder,
    env,
    detached,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  await once(child, 'spawn');
  child.unref();
  writeFileSync(recordPath(folder), JSON.stringify({ pid: child.pid, tag, address }));
  if (!detached) {
    const killChild = () => child.kill('SIGKILL');
    process.once('exit', killChild);
    child.once('exit', () => process.off('exit', killChild));
  }

  const isReady = () => ready.test(readFileSync(logPath, 'utf8'));
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  await waitUntil(() => isReady() || hasEnded(), START_TIMEOUT_MS);
  if (hasEnded() || !isReady()) {
    await stopServer(folder, 'SIGKILL');
    throw new Error(`The server for ${address} did not start: see ${logPath}`);
  }
  return { address, stop: () => stopServer(folder), kill: () => stopServer(folder, 'SIGKILL') };
}

/**
 * The server that was started in `folder`, if it still runs.
 * @returns {{ pid: number, address: string } | undefined}
 */
export function runningServer(folder) {
  if (!existsSync(recordPath(folder))) return undefined;
  const { pid, tag, address } = JSON.parse(readFileSync(recordPath(folder), 'utf8'));
  // Pids are reused, so only the tag on its command line shows that the process is ours.
  return commandLine(pid).includes(tag) ? { pid, address } : undefined;
}

export async function stopServer(folder, firstSignal = 'SIGTERM') {
  for (const signal of [firstSignal, 'SIGKILL']) {
    const server = runningServer(folder);
    if (!server) break;
    process.kill(server.pid, signal);
    await waitUntil(() => !runningServer(folder), STOP_TIMEOUT_MS);
  }
  rmSync(recordPath(folder), { force: true });
}

function recordPath(folder) {
  return join(folder, 'process.json');
}

function commandLine(pid) {
  if (process.platform !== 'linux') {
    return spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' }).stdout ?? '';
  }
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}

async function waitUntil(condition, timeoutMs) {
  const deadline = Date.now() + timeoutMs;
  while (!condition() && Date.now() < deadline) await sleep(POLL_MS);
}
