import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** A tmpfs at `folder` in a mount namespace of its own, so it needs no root, and goes with this process. */
export async function smallDisk(folder, megabytes) {
  mkdirSync(folder, { recursive: true });
  const script = `mount -t tmpfs -o size=${megabytes}m drill "$0" && echo mounted && exec cat`;
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, folder], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const refused = once(holder, 'close').then(() => {
    throw new Error('a small disk needs Linux with user namespaces');
  });
  await Promise.race([once(holder.stdout, 'data'), refused]);
  const seen = `/proc/${holder.pid}/root${folder}`;
  const ballast = join(seen, 'ballast');
  return {
    /** Its path for processes outside the namespace. */
    seen,
    /** Runs a command inside. */
    launcher: ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'],
    fill() {
      try {
        for (const block = Buffer.alloc(2 ** 20); ;) appendFileSync(ballast, block);
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
    },
    free: () => rmSync(ballast),
    close: () => holder.stdin.end(),
  };
}
