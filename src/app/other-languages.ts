import type { Prose } from '../../schemas/prose.js';
import type { PageRef } from '../../schemas/version.js';
import { sum } from '../core/lists.js';
import type { Logger } from '../core/ports/logger.js';
import { pageKey } from '../core/version.js';
import { count } from './format.js';

/** A feed in another language must not flood the log. */
const PAGES_NAMED = 10;

/** Counts the text that was left out for not being English, and names the first pages that have some. */
export class OtherLanguages {
  readonly #paragraphs = new Map<string, number>();
  #pages = 0;

  constructor(private readonly logger: Logger) {}

  note(page: PageRef, unread: Prose['unread']): void {
    if (!unread) return;
    const { language, paragraphs } = unread;
    this.#paragraphs.set(language, (this.#paragraphs.get(language) ?? 0) + paragraphs);
    this.logger[++this.#pages > PAGES_NAMED ? 'debug' : 'warn'](
      `Left out ${count(paragraphs, 'paragraph')} of ${pageKey(page)} in another language (${language}): only English is read`,
    );
  }

  toString(): string {
    const commonest = [...this.#paragraphs].sort(([, a], [, b]) => b - a).slice(0, 3);
    const total = sum([...this.#paragraphs.values()]);
    const names = commonest.map(([language]) => language).join(', ');
    return total
      ? `${count(total, 'paragraph')} of ${count(this.#pages, 'page')} not in English (${names})`
      : '';
  }
}
