import { kindByName } from '../../../connectors/files/file-kind.js';
import { openInput } from '../../../connectors/files/input-file.js';
import type { InputContext, InputSettings } from '../../../connectors/files/input-settings.js';
import { parsePage, type ParsedPage } from '../../graph/page-steps.js';
import { BadMessageError, UsageError } from '../../core/ports/errors.js';
import type { InputItem } from '../../core/ports/input.js';

/** The pages of a file of any kind. What is no revision is skipped, with a warning. */
export async function* readPageFile(
  path: string,
  settings: InputSettings,
  context: InputContext,
  onSkip?: () => void,
): AsyncGenerator<ParsedPage> {
  const input = openInput(path, settings, { ...context, alone: true });
  let [items, pages] = [0, 0];
  for await (const item of input.items()) {
    items++;
    const page = pageOrReason(item);
    if (typeof page === 'string') {
      context.logger.warn(`Skipped ${path} line ${item.line}: ${page}`);
      onSkip?.();
      continue;
    }
    pages++;
    yield page;
  }
  if (pages) return;
  if ((settings.as ?? kindByName(path)) === 'revisions')
    throw new UsageError(`${input.name} holds no revision: it must have one JSON object a line`);
  if (items) throw new UsageError(`${input.name} holds no revision that can be read`);
}

function pageOrReason(item: InputItem): ParsedPage | string {
  try {
    return 'revision' in item ? parsePage(item.revision) : item.reason;
  } catch (error) {
    if (!(error instanceof BadMessageError)) throw error;
    return error.message;
  }
}
