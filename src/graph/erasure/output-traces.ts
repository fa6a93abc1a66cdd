import { PageFactsMessage } from '../../../schemas/page-facts.js';
import { headTrace, unlessItFails, type Trace } from '../../log/traces.js';
import { groupsHead } from '../../train/models/format-1.js';

export function groupsTraces(value: Uint8Array): Trace[] {
  return unlessItFails(() => [headTrace(groupsHead(value))]) ?? [];
}

export function pageFactsTraces(value: Buffer): Trace[] {
  const Head = PageFactsMessage.omit({ facts: true });
  return unlessItFails(() => [headTrace(Head.parse(JSON.parse(value.toString())))]) ?? [];
}
