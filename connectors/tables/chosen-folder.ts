import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const noteIn = (data: string): string => join(data, 'kb.path');

/** The `--kb` that a data folder's last run was given. */
export function chosenFolder(data: string): string | undefined {
  return existsSync(noteIn(data)) ? readFileSync(noteIn(data), 'utf8') : undefined;
}

export function chooseFolder(data: string, folder: string | undefined): void {
  if (folder === undefined) return rmSync(noteIn(data), { force: true });
  const draft = `${noteIn(data)}.${process.pid}`;
  writeFileSync(draft, resolve(folder));
  renameSync(draft, noteIn(data));
}
