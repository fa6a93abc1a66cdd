import { parseBlock, type ParsedBlock, type Selection } from './dump-lines.js';

export default ({ memory, selection }: { memory: ArrayBuffer; selection: Selection }): ParsedBlock =>
  parseBlock(Buffer.from(memory), selection);
