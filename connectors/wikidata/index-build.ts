import { crc32 } from 'node:zlib';
import { UsageError } from '../../src/core/ports/errors.js';
import type { Logger } from '../../src/core/ports/logger.js';
import { DumpBytes } from './dump-bytes.js';
import type { ParsedBlock, Selection } from './dump-lines.js';
import { DumpThreads, THREADS } from './dump-threads.js';
import { advance, assertWhole, blocksOf, START } from './dump.js';
import { IndexDraft, removeDraft } from './index-draft.js';

const BLOCK_BYTES = 4 * 1024 * 1024;
/** About a second's work. */
const BLOCKS_A_SAVE = 64;
/** Enough that no thread waits while another is slow. */
const BLOCKS_AHEAD = 4 * THREADS;
const REPORT_MS = 10_000;

export interface Build {
  dump: string;
  fingerprint: string;
  selection: Selection;
  logger: Logger;
  blockBytes?: number;
}

const figure = (number: number): string => number.toLocaleString('en-US');

/**
 * Builds a dump's index in one file. It goes on from what an earlier build saved there, as far as that read the same
 * bytes: so also after a new download, or once a bad line is mended. Those bytes are unpacked again, but not parsed.
 */
export class IndexBuild {
  readonly #bytes: DumpBytes;
  readonly #threads: DumpThreads;
  readonly #parsing: { checksum: string; size: number; block: Promise<ParsedBlock> }[] = [];
  #draft: IndexDraft;
  #position = START;
  #blocks = 0;
  #isCatchingUp = true;
  #reported = Date.now();

  constructor(
    private readonly path: string,
    private readonly build: Build,
  ) {
    this.#bytes = new DumpBytes(build.dump, build.logger);
    this.#threads = new DumpThreads(build.selection);
    this.#draft = new IndexDraft(path);
  }

  /** Throws `UsageError` if the dump cannot be read. */
  async run(): Promise<void> {
    const { dump, fingerprint, selection, logger } = this.build;
    try {
      await this.#read();
      assertWhole(dump, this.#position);
      const { kept, skipped } = this.#position;
      if (this.#blocks >= BLOCKS_A_SAVE) {
        this.#draft.save();
        logger.info(`Sorting the names of ${figure(kept)} entities of ${dump}`);
      }
      this.#draft.finish(fingerprint);
      if (skipped)
        logger.info(
          `Left out ${figure(skipped)} of the items in ${dump}: papers, categories and templates with no page on ` +
            `${selection.site}. --wikidata-keep-all keeps them`,
        );
    } catch (error) {
      if (error instanceof UsageError) this.#draft.save();
      throw error;
    } finally {
      this.#draft.close();
      await this.#threads.close();
    }
  }

  async #read(): Promise<void> {
    const { selection, blockBytes = BLOCK_BYTES } = this.build;
    for await (const bytes of blocksOf(this.#bytes.read(), blockBytes)) {
      const size = bytes.length;
      const checksum = `${selection.site} ${selection.keepsAll} ${size} ${crc32(bytes)}`;
      this.#report();
      if (this.#isCatchingUp && this.#draft.checksumOf(this.#blocks + 1) === checksum) {
        this.#blocks++;
        continue;
      }
      this.#resume();
      const block = this.#threads.parse(bytes);
      // Its failure is met in its turn.
      block.catch(() => undefined);
      this.#parsing.push({ checksum, size, block });
      await this.#write(BLOCKS_AHEAD * blockBytes);
    }
    this.#resume();
    await this.#write(0);
  }

  #resume(): void {
    if (!this.#isCatchingUp) return;
    this.#isCatchingUp = false;
    if (!this.#blocks && this.#draft.checksumOf(1)) {
      // To delete another dump's rows would take as long as it took to write them.
      this.#draft.close();
      removeDraft(this.path);
      this.#draft = new IndexDraft(this.path);
    }
    this.#position = this.#draft.rewind(this.#blocks);
    if (this.#blocks)
      this.build.logger.info(`Resuming the index of ${this.build.dump} after line ${this.#position.lines}`);
  }

  /** Writes blocks in the dump's order, until no more than these bytes wait. */
  async #write(bytesAhead: number): Promise<void> {
    while (this.#parsing.reduce((bytes, { size }) => bytes + size, 0) > bytesAhead) {
      const { checksum, block } = this.#parsing.shift()!;
      const parsed = await block;
      this.#position = advance(this.build.dump, this.#position, parsed);
      this.#draft.add(parsed.rows, checksum, this.#position);
      if (++this.#blocks % BLOCKS_A_SAVE === 0) this.#draft.save();
    }
  }

  #report(): void {
    if (Date.now() - this.#reported < REPORT_MS) return;
    this.#reported = Date.now();
    const { kept, skipped } = this.#position;
    const doing = this.#isCatchingUp
      ? 'passing over what is indexed already'
      : `${figure(kept)} entities kept, ${figure(skipped)} left out`;
    this.build.logger.info(
      `Indexing ${this.build.dump}: ${this.#bytes.progress(!this.#isCatchingUp)}; ${doing}`,
    );
  }
}
