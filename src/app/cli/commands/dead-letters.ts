import type { Command } from 'commander';
import { DeadLetters, describePosition, type ListedLetter } from '../../../log/dead-letters.js';
import { UsageError } from '../../../core/ports/errors.js';
import { action } from '../action.js';
import { count, shortTime, table } from '../../format.js';
import { option, withOptions } from '../options.js';
import { print } from '../terminal.js';

const SHORT_ID = 8;

function named(letters: readonly ListedLetter[], start: string): ListedLetter {
  const [letter, other] = letters.filter(({ id }) => id.startsWith(start.trim().toLowerCase()));
  if (letter && !other && start.trim()) return letter;
  throw new UsageError(
    `"${start}" is not the id of one dead letter: "factstream dead-letters list" gives them`,
  );
}

async function choose(letters: DeadLetters, ids: string[], all = false): Promise<ListedLetter[]> {
  if (all === ids.length > 0) throw new UsageError('Give either ids or --all');
  const listed = await letters.waiting();
  return all ? listed : [...new Set(ids.map((id) => named(listed, id)))];
}

export function addDeadLetterCommands(program: Command): void {
  const parent = program
    .command('dead-letters')
    .description('see, replay and drop the messages that were set aside');
  withOptions(parent.command('list'), [option('--json', 'print JSON lines, with each whole message')])
    .description('where each stood, and why it was set aside')
    .action(
      action<{ json?: boolean }>(async ({ options, wiring }) => {
        const letters = new DeadLetters(await wiring.existingLog());
        const listed = await letters.waiting();
        const rows = listed.map(({ id, at, position, reason }) => ({
          id: id.slice(0, SHORT_ID),
          at: shortTime(at),
          position: describePosition(position),
          reason,
        }));
        if (!options.json) return print(table(rows) || 'There is no dead letter');
        for (const one of listed) await print(JSON.stringify({ id: one.id, ...(await letters.whole(one)) }));
      }),
    );

  withOptions(parent.command('replay'), [option('--all', 'replay every one')])
    .description('put revisions on the revisions topic again, once the cause is mended')
    .argument('[id...]', 'as "dead-letters list" gives them')
    .action(
      action<{ all?: boolean }>(async ({ args, options: { all }, wiring }) => {
        const letters = new DeadLetters(await wiring.existingLog());
        const chosen = await choose(letters, args, all);
        let replayed = 0;
        for (const letter of chosen) {
          const obstacle = await letters.replay(letter);
          if (obstacle) wiring.logger.warn(`${letter.id.slice(0, SHORT_ID)} stays: ${obstacle}`);
          else replayed++;
        }
        const next = replayed ? '. A running builder takes them, or else "factstream build --drain"' : '';
        await print(`Replayed ${replayed} of ${count(chosen.length, 'dead letter')}${next}`);
        return Number(replayed < chosen.length);
      }),
    );

  withOptions(parent.command('drop'), [option('--all', 'drop every one')])
    .description('erase letters for good')
    .argument('[id...]', 'as "dead-letters list" gives them')
    .action(
      action<{ all?: boolean }>(async ({ args, options: { all }, wiring }) => {
        const letters = new DeadLetters(await wiring.existingLog());
        const chosen = await choose(letters, args, all);
        await letters.drop(chosen);
        await print(`Dropped ${count(chosen.length, 'dead letter')}`);
      }),
    );
}
