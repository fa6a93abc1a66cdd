import { ok } from 'node:assert/strict';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { execa } from 'execa';

interface SmallDisk {
  /** Its path for processes outside the namespace. */
  seen: string;
  /** Runs a command inside. */
  launcher: string[];
  fill(): void;
  free(): void;
  close(): void;
}

/** A tmpfs at `folder` in a mount namespace of its own, so it needs no root, and goes with this process. */
export async function smallDisk(folder: string, megabytes: number): Promise<SmallDisk> {
  mkdirSync(folder, { recursive: true });
  const script = `mount -t tmpfs -o size=${megabytes}m drill "$0" && echo mounted && exec cat`;
  const holder = execa({
    stderr: 'inherit',
    reject: false,
  })`unshare --map-root-user --mount sh -c ${script} ${folder}`;
  ok(!(await holder.iterable().next()).done, 'a small disk needs Linux with user namespaces');
  const seen = `/proc/${holder.pid}/root${folder}`;
  return {
    seen,
    launcher: ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'],
    fill() {
      try {
        for (;;) appendFileSync(`${seen}/ballast`, Buffer.alloc(2 ** 20));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      }
    },
    free: () => rmSync(`${seen}/ballast`),
    close: () => holder.stdin.end(),
  };
}
