import type { Command } from 'commander';
import { DeadLetters, describePosition, type ListedLetter } from '../../pipeline/dead-letters.js';
import { UsageError } from '../../ports/errors.js';
import { action } from '../action.js';
import { count, shortTime, table } from '../format.js';
import { option, withOptions } from '../options.js';
import { print } from '../terminal.js';

const SHORT_ID = 8;

const waiting = async (letters: DeadLetters): Promise<ListedLetter[]> =>
  (await letters.list()).filter(({ replayed }) => !replayed);

function named(letters: readonly ListedLetter[], start: string): ListedLetter {
  const [letter, other] = letters.filter(({ id }) => id.startsWith(start.trim().toLowerCase()));
  if (letter && !other && start.trim()) return letter;
  throw new UsageError(
    `"${start}" is not the id of one dead letter: "factstream dead-letters list" gives them`,
  );
}

export function addDeadLetterCommands(program: Command): void {
  const parent = program
    .command('dead-letters')
    .description('see and replay the messages that were set aside');
  withOptions(parent.command('list'), [option('--json', 'print JSON lines, with each whole message')])
    .description('where each stood, and why it was set aside')
    .action(
      action<{ json?: boolean }>(async ({ options, wiring }) => {
        const letters = new DeadLetters(await wiring.existingLog());
        const listed = await waiting(letters);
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
      action<{ all?: boolean }>(async ({ args, options: { all = false }, wiring }) => {
        if (all === args.length > 0) throw new UsageError('dead-letters replay needs either ids or --all');
        const letters = new DeadLetters(await wiring.existingLog());
        const listed = await waiting(letters);
        const chosen = all ? listed : [...new Set(args.map((id) => named(listed, id)))];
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
}
