import type { Command } from 'commander';
import type { Settings } from '../settings.js';
import { assertKnownIds, type IdOptions } from './known-ids.js';
import { Terminal, type LogSettings } from './terminal.js';
import { ignoredVariables } from './variables.js';
import { withWiring, type Wiring } from '../wiring.js';

interface Invocation<Options> {
  command: Command;
  args: string[];
  options: Options & Settings;
  wiring: Wiring;
  terminal: Terminal;
}

/** A command's action, with its ports closed afterwards. `work` may give an exit code. */
export function action<Options>(
  work: (invocation: Invocation<Options>) => Promise<number | void>,
): (this: Command) => Promise<void> {
  return async function () {
    const options = this.optsWithGlobals<Options & Settings & LogSettings & IdOptions>();
    const terminal = new Terminal(options);
    for (const warning of ignoredVariables(this, process.env)) terminal.logger.warn(warning);
    process.exitCode =
      (await withWiring(options, terminal.logger, (wiring) => {
        assertKnownIds(wiring, options);
        return work({ command: this, args: this.args, options, wiring, terminal });
      })) ?? 0;
  };
}
