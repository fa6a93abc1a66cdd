import { realpathSync, statSync } from 'node:fs';
import { digest } from '../../src/core/identity.js';
import { isAhead } from '../../src/core/version.js';
import type { RecordOrigin } from '../../src/parse/record.js';
import { STDIN } from './bytes.js';
import { nameParts } from './file-kind.js';

/** A pipe has the present time, and no scope. A file from a machine with a wrong clock is still read. */
export function originOf(path: string): RecordOrigin {
  const stat = path === STDIN ? undefined : statSync(path);
  const file = stat?.isFile() ? stat : undefined;
  const time = file && [file.mtime, file.ctime].find((one) => !isAhead(one.toISOString()));
  return {
    source: 'file',
    timestamp: (time ?? new Date()).toISOString(),
    scope: file && `${nameParts(path).name}-${digest(realpathSync(path)).slice(0, 12)}`,
  };
}
