import { cpSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { demo, launch } from './cli.js';
import { scratchFolder } from './scratch.js';

/** A data folder as the demo leaves it, to change at will. */
export async function demoCopy() {
  const data = scratchFolder();
  cpSync((await demo()).data, data, { recursive: true });
  return data;
}

/** Starts a command that serves the web page, and waits for its address. */
export async function serving(args: string[]) {
  const { child, output, ended } = launch([...args, '--port', '0']);
  const url = await vi.waitFor(
    () => {
      expect(output.stderr).toContain('Serving the web page');
      return /http:\S+/.exec(output.stderr)![0];
    },
    { timeout: 90_000, interval: 100 },
  );
  async function ask(name: string, input: object = {}) {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(input),
    };
    return (await fetch(`${url}api/${name}`, init)).json();
  }
  return { url, ask, stop: () => (child.kill('SIGTERM'), ended) };
}
