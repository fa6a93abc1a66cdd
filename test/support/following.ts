import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { FollowStores } from '../../connectors/embedded/follow-store.js';
import { PageScope, type ScopeRules } from '../../src/follow/scope.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/core/ports/knowledge-base.js';
import { scratchFolder } from './scratch.js';

/** The ports that decide which pages are sent, and remember them. */
export function admission(
  rules: Partial<ScopeRules> = {},
  kb = EMPTY_KNOWLEDGE_BASE,
  folder = scratchFolder(),
) {
  const stores = new FollowStores(join(folder, 'follow'));
  onTestFinished(() => stores.close());
  const scope = new PageScope({ titles: [], categories: [], categoryDepth: 0, types: [], ...rules }, kb);
  return { kb, scope, stores, storeOf: (source: string) => stores.of(source) };
}
