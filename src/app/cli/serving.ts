import type { Option } from 'commander';
import { DEFAULT_STALL_SECONDS } from '../../monitor/health.js';
import { UsageError } from '../../core/ports/errors.js';
import type { SharedGraph } from '../../core/ports/graph.js';
import type { Log } from '../../core/ports/log.js';
import { isLoopback } from '../web/guard.js';
import { numberWhere, option, wholeNumber } from './options.js';
import { packaged } from '../package.js';
import type { Wiring } from '../wiring.js';

const DEFAULT_PORT = 7390;
const LEAST_TOKEN_LENGTH = 16;
export const WEB_GROUP = 'The web page:';

export interface ServerSettings {
  host: string;
  port?: number;
  token?: string;
  allowHost?: string[];
  stallSeconds: number;
}

export const stallOption = (): Option =>
  option('--stall-seconds <n>', 'how long work may wait with no progress before health turns red')
    .argParser(wholeNumber(1))
    .default(DEFAULT_STALL_SECONDS);

export function serverOptions(): Option[] {
  return [
    option('--host <address>', 'where to listen; any but loopback needs --token').default('127.0.0.1'),
    option(
      '--port <n>',
      `0 takes any that is free (default: ${DEFAULT_PORT}, or any if that is taken)`,
    ).argParser(
      numberWhere(
        'a port from 0 to 65535',
        (number) => Number.isInteger(number) && number >= 0 && number < 65_536,
      ),
    ),
    option('--token <secret>', 'what every request for data must bear; better set by its variable'),
    option(
      '--allow-host <name...>',
      'the names, other than addresses and localhost, by which it may be reached',
    ),
    stallOption(),
  ].map((declared) => declared.helpGroup(WEB_GROUP));
}

export function checkServerSettings({ host, token, allowHost }: ServerSettings): void {
  if (token === undefined && (!isLoopback(host) || allowHost))
    throw new UsageError(
      `${allowHost ? '--allow-host' : '--host'} lets other machines in, so it needs --token. Make one with: openssl rand -hex 24`,
    );
  if (token !== undefined && (token.length < LEAST_TOKEN_LENGTH || !/^[!-~]+$/.test(token)))
    throw new UsageError(`--token must be ${LEAST_TOKEN_LENGTH} or more ASCII characters, with no space`);
}

/** Serves until the wiring is closed. */
export async function serve(
  wiring: Wiring,
  { log, graph }: { log: Log; graph: SharedGraph },
  settings: ServerSettings,
): Promise<void> {
  const { host, port, token, allowHost = [], stallSeconds } = settings;
  const [{ webApp }, { pageReader }, { listen, readAssets }] = await Promise.all([
    import('../web/app.js'),
    import('../page-reader.js'),
    import('../../../connectors/http/server.js'),
  ]);
  const names = [host, ...allowHost].flatMap((list) => list.toLowerCase().split(/[\s,]+/));
  const app = webApp(
    { log, graph, logger: wiring.logger, ...pageReader(wiring, { log, graph }) },
    { token, names, stallSeconds, assets: readAssets(packaged('dist/page')) },
  );
  const { url } = wiring.keep(await listen(app, host, port === undefined ? [DEFAULT_PORT, 0] : [port]));
  wiring.logger.info(`Serving the web page at ${url}`);
}
