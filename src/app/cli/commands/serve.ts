import type { Command } from 'commander';
import { firstValueFrom } from 'rxjs';
import { action } from '../action.js';
import { siteOptions, withOptions } from '../options.js';
import { checkServerSettings, serve, serverOptions, type ServerSettings } from '../serving.js';
import { STOP_SIGNAL } from '../watch.js';

export function addServeCommand(program: Command): void {
  withOptions(program.command('serve'), [...serverOptions(), ...siteOptions()])
    .description('serve the web page, the metrics and the health check, beside any workers')
    .action(
      action<ServerSettings>(async ({ options, wiring }) => {
        checkServerSettings(options);
        const stores = await wiring.ownStores();
        const stopped = firstValueFrom(STOP_SIGNAL);
        await serve(wiring, stores, options);
        await stopped;
      }),
    );
}
