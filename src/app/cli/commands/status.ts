import type { Command } from 'commander';
import { readLag } from '../../../follow/lag.js';
import { Monitor } from '../../../monitor/monitor.js';
import { action } from '../action.js';
import { describeLag, describeStatus, printable } from '../../format.js';
import { option, withOptions } from '../options.js';
import { stallOption } from '../serving.js';
import { print } from '../terminal.js';

export function addStatusCommand(program: Command): void {
  withOptions(program.command('status'), [
    option('--json', 'print one JSON object'),
    option('--check', 'exit 1 if work waits and nothing progresses'),
    stallOption(),
  ])
    .description('count revisions, pages, facts, dead letters and filtered labels')
    .action(
      action<{ json?: boolean; check?: boolean; stallSeconds: number }>(async ({ options, wiring }) => {
        const monitor = new Monitor(
          await wiring.existingLog(),
          await wiring.graphReader(),
          options.stallSeconds,
        );
        const [status, health] = [await monitor.status(), await monitor.health()];
        const stores = wiring.hasFollowStores ? wiring.followStores() : undefined;
        const wikis = stores?.wikis().map((source) => ({ source, ...readLag(stores.of(source)) })) ?? [];
        const lines = [
          ...describeStatus(status),
          ...wikis.map((wiki) => `${wiki.source}: ${describeLag(wiki)}`),
          ...health.problems.map((problem) => `Unhealthy: ${problem}`),
        ];
        await print(
          options.json ? JSON.stringify({ ...status, wikis, health }) : lines.map(printable).join('\n'),
        );
        return Number(options.check === true && !health.healthy);
      }),
    );
}
