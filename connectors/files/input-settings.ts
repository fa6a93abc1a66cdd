import type { KnowledgeBase } from '../../src/core/ports/knowledge-base.js';
import type { Logger } from '../../src/core/ports/logger.js';
import type { RecordSettings } from '../../src/parse/record.js';
import type { FileKind } from './file-kind.js';

export interface InputSettings extends RecordSettings {
  /** What the files hold. By default each one's name and content tell. */
  as?: FileKind;
  /** The `source` of all pages but those of revisions, which name their own. */
  source?: string;
  /** Of an XML dump, read only each page's newest revision. */
  latestOnly?: boolean;
  /** A single page's title. */
  title?: string;
  /** The item that a single page is about. */
  subject?: string;
}

export interface InputContext {
  logger: Logger;
  /** Tells what a single page is about. Inputs are opened before it is, so that a wrong path fails first. */
  kb: () => Promise<KnowledgeBase>;
  /** The file's page will never stand beside another, so its bare name is id enough. */
  alone?: boolean;
  /** It is one of many, of which nothing need be said unless it fails. */
  inFolder?: boolean;
}
