import { kindByName } from '../../../connectors/files/file-kind.js';
import { openInput } from '../../../connectors/files/input-file.js';
import type { InputContext, InputSettings } from '../../../connectors/files/input-settings.js';
import { parsePage, type ParsedPage } from '../../graph/page-steps.js';
import { BadMessageError, UsageError } from '../../core/ports/errors.js';
import { UnsupportedError, type Folder, type Input, type InputItem } from '../../core/ports/input.js';
import type { Logger } from '../../core/ports/logger.js';

/** The pages of a file of any kind. What is no revision is skipped, with a warning. */
export async function* readPageFile(
  path: string,
  settings: InputSettings,
  context: InputContext,
  onSkip?: () => void,
): AsyncGenerator<ParsedPage> {
  const input = openInput(path, settings, { ...context, alone: true });
  const { items, pages } = yield* pagesOf(input, context.logger, onSkip);
  if (pages) return;
  if ((settings.as ?? kindByName(path)) === 'revisions')
    throw new UsageError(`${input.name} holds no revision: it must have one JSON object a line`);
  if (items) throw new UsageError(`${input.name} holds no revision that can be read`);
}

/** The same of a folder's files. Those of a kind that is not read are named. */
export async function* readPageFolder(
  folder: Folder,
  logger: Logger,
  onSkip: () => void,
): AsyncGenerator<ParsedPage> {
  for (const entry of folder.entries()) {
    try {
      yield* pagesOf(entry.open(), logger, onSkip);
    } catch (error) {
      if (!(error instanceof UnsupportedError)) throw error;
      logger.warn(error.message);
    }
  }
}

async function* pagesOf(
  input: Input,
  logger: Logger,
  onSkip?: () => void,
): AsyncGenerator<ParsedPage, { items: number; pages: number }> {
  let [items, pages] = [0, 0];
  for await (const item of input.items()) {
    items++;
    const page = pageOrReason(item);
    if (typeof page === 'string') {
      logger.warn(`Skipped ${input.name} line ${item.line}: ${page}`);
      onSkip?.();
      continue;
    }
    pages++;
    yield page;
  }
  return { items, pages };
}

function pageOrReason(item: InputItem): ParsedPage | string {
  try {
    return 'revision' in item ? parsePage(item.revision) : item.reason;
  } catch (error) {
    if (!(error instanceof BadMessageError)) throw error;
    return error.message;
  }
}
