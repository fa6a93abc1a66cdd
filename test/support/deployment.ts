import type { Settings } from '../../src/app/settings.js';
import { withWiring } from '../../src/app/wiring.js';
import { readStatus } from '../../src/monitor/status.js';
import { SILENT } from '../../src/core/ports/logger.js';

export const flags = (settings: Settings) =>
  Object.entries(settings).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`,
    String(value),
  ]);

/** What `status --json` prints, without the second that a process takes to start. */
export const status = (settings: Settings) =>
  withWiring(settings, SILENT, async (wiring) =>
    readStatus(await wiring.existingLog(), await wiring.graphReader()),
  );

/** What `export` prints, likewise. */
export const exported = (settings: Settings) =>
  withWiring(settings, SILENT, async (wiring) => {
    let lines = '';
    for await (const fact of (await wiring.graphReader()).activeFacts()) lines += `${JSON.stringify(fact)}\n`;
    return lines;
  });
