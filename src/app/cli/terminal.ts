import { once } from 'node:events';
import { clearLine, cursorTo } from 'node:readline';
import { Writable } from 'node:stream';
import { pino } from 'pino';
import { prettyFactory } from 'pino-pretty';
import { escapeControls } from '../../graph/exports/controls.js';
import type { Logger } from '../../core/ports/logger.js';
import { printable } from '../format.js';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export const LOG_FORMATS = ['text', 'json'] as const;

export interface LogSettings {
  logLevel: (typeof LOG_LEVELS)[number];
  logFormat: (typeof LOG_FORMATS)[number];
}

/** Data goes to stdout, at the pace at which it is read. */
export async function print(line: string): Promise<void> {
  if (!process.stdout.write(`${escapeControls(line)}\n`)) await once(process.stdout, 'drain');
}

/** Standard error: the log, and below it on a terminal one line of progress that is drawn over and over. */
export class Terminal {
  readonly logger: Logger;
  readonly interactive: boolean;
  #progress = '';

  constructor({ logLevel, logFormat }: LogSettings) {
    this.interactive = Boolean(process.stderr.isTTY) && logFormat === 'text' && logLevel !== 'silent';
    const format =
      logFormat === 'json'
        ? String
        : prettyFactory({ colorize: this.interactive, translateTime: 'SYS:HH:MM:ss' });
    const destination = new Writable({
      write: (line: Buffer, _, done) => {
        this.#draw(format(line.toString()));
        done();
      },
    });
    const log = pino({ level: logLevel, base: undefined }, destination);
    const at = (level: keyof Logger) => (message: string) => log[level]('%s', printable(message));
    this.logger = { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
  }

  showProgress(line: string): void {
    if (!this.interactive) return;
    this.#progress = line.slice(0, (process.stderr.columns || 80) - 1);
    this.#draw('');
  }

  #draw(logged: string): void {
    if (this.interactive) {
      cursorTo(process.stderr, 0);
      clearLine(process.stderr, 0);
    }
    process.stderr.write(logged + this.#progress);
  }
}
