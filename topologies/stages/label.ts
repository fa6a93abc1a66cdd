import { concatMap, type OperatorFunction } from 'rxjs';
import type { Message } from '../../src/core/ports/log.js';
import { groupsMessage, type ReadPage } from '../../src/graph/page-steps.js';
import type { PagePorts } from './ports.js';

export interface Labelled {
  /** The page's message for [groups], unless it was not to be labelled. */
  groups?: Message;
}

/** Adds the page's training `groups`, labelled by the knowledge base and the verdicts, if it `needsLabels`. */
export function label<T extends ReadPage & { needsLabels?: boolean }>(
  ports: PagePorts,
): OperatorFunction<T, T & Labelled> {
  return concatMap(async (page) =>
    page.needsLabels ? { ...page, groups: await groupsMessage(page, ports) } : page,
  );
}
