import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa, execaSync } from 'execa';
import { cacheFolder } from '../../connectors/files/folders.js';
import { freePort, LOOPBACK } from './ports.js';
import { startServer, type Server, type ServerOptions } from './server-process.js';

export const WIKI_ID = 'localwiki';
export const ADMIN = { name: 'Admin', password: 'throwaway-password' };

/** Debian's package, installed or only unpacked. */
const INSTALLED = '/usr/share/mediawiki';
const HOME = existsSync(join(INSTALLED, 'api.php')) ? INSTALLED : cacheFolder('mediawiki', INSTALLED);
const PHP_MODULES = ['pdo_sqlite', 'intl', 'mbstring', 'xml'];

/** These follow the installer's settings, and Debian's, which name folders under /var. */
const SETTINGS = `
$wgServer = getenv( 'MW_SERVER' );
$wgCacheDirectory = $wgTmpDirectory = $wgUploadDirectory = __DIR__ . '/cache';
$wgDBerrorLog = false;
$wgDebugLogGroups = [ 'exception' => __DIR__ . '/exception.log' ];
$wgPingback = $wgUseInstantCommons = $wgEnableEmail = false;
$wgRateLimits = [];
$wgGroupPermissions['sysop']['deleterevision'] = true;
$wgGroupPermissions['sysop']['suppressrevision'] = true;
$wgLocalisationCacheConf['store'] = 'array';
$wgPasswordConfig['pbkdf2']['cost'] = '1';
$wgDisableSearchUpdate = true;
$wgParserCacheType = CACHE_NONE;
`;

/** What this machine lacks to run MediaWiki, if anything. */
export function missingMediaWiki(): string | undefined {
  if (!existsSync(join(HOME, 'api.php'))) return `MediaWiki is not in ${INSTALLED} or ${HOME}`;
  const php = execaSync({ reject: false, lines: true })`php -m`;
  if (php.failed) return 'PHP is not on the PATH';
  const missing = PHP_MODULES.filter((name) => !php.stdout.includes(name));
  return missing.length > 0 ? `PHP lacks ${missing.join(', ')}` : undefined;
}

/** Starts MediaWiki on SQLite and PHP's own web server, on loopback. Its address is the URL of `api.php`. */
export async function startMediaWiki(options: ServerOptions): Promise<Server> {
  const [folder, host] = [resolve(options.folder), `${LOOPBACK}:${await freePort(options.port)}`];
  const env = { MW_CONFIG_FILE: join(folder, 'LocalSettings.php'), MW_SERVER: `http://${host}` };
  if (!existsSync(env.MW_CONFIG_FILE)) {
    mkdirSync(join(folder, 'cache'), { recursive: true });
    await execa({ env })`php ${HOME}/maintenance/install.php --confpath=${folder} --skins=Vector
      --dbtype=sqlite --dbpath=${folder}/data --dbname=${WIKI_ID} --server=${env.MW_SERVER} --scriptpath=
      --pass=${ADMIN.password} ${'Local wiki'} ${ADMIN.name}`;
    appendFileSync(env.MW_CONFIG_FILE, SETTINGS);
  }
  return startServer({
    ...options,
    command: 'php',
    args: ['-dopcache.enable_cli=1', '-dopcache.file_update_protection=0', '-S', host, '-t', HOME],
    env,
    address: `${env.MW_SERVER}/api.php`,
    ready: /Development Server .* started/,
  });
}
