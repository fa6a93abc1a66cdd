import { execFile, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { cacheFolder } from './jars.js';
import { freePort, LOOPBACK } from './ports.js';
import { startServer } from './server-process.js';

export const WIKI_ID = 'localwiki';
export const ADMIN = { name: 'Admin', password: 'throwaway-password' };

/** Debian's package, installed or only unpacked. */
const HOMES = ['/', join(cacheFolder, 'mediawiki')].map((root) => join(root, 'usr/share/mediawiki'));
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

const home = () => HOMES.find((path) => existsSync(join(path, 'api.php')));

/** @returns {string | undefined} What this machine lacks to run MediaWiki, if anything. */
export function missingMediaWiki() {
  if (!home()) return `MediaWiki is not in ${HOMES.join(' or ')}`;
  const php = spawnSync('php', ['-m'], { encoding: 'utf8' });
  if (php.status !== 0) return 'PHP is not on the PATH';
  const missing = PHP_MODULES.filter((name) => !php.stdout.split('\n').includes(name));
  return missing.length > 0 ? `PHP lacks ${missing.join(', ')}` : undefined;
}

/**
 * Starts MediaWiki on SQLite and PHP's own web server, on loopback. Its address is the URL of `api.php`.
 * @param {object} options
 * @param {string} options.folder Holds the settings, the log and the data. Data already there is kept.
 * @returns {Promise<import('./server-process.js').Server>}
 */
export async function startMediaWiki({ folder }) {
  folder = resolve(folder);
  const host = `${LOOPBACK}:${await freePort()}`;
  const settings = join(folder, 'LocalSettings.php');
  const env = { ...process.env, MW_CONFIG_FILE: settings, MW_SERVER: `http://${host}` };
  if (!existsSync(settings)) {
    await install(folder, env);
    appendFileSync(settings, SETTINGS);
  }
  return startServer({
    command: 'php',
    define: '-d',
    args: ['-dopcache.enable_cli=1', '-dopcache.file_update_protection=0', '-S', host, '-t', home()],
    env,
    folder,
    address: `http://${host}/api.php`,
    ready: /Development Server .* started/,
  });
}

async function install(folder, env) {
  mkdirSync(join(folder, 'cache'), { recursive: true });
  const options = {
    confpath: folder,
    dbtype: 'sqlite',
    dbpath: join(folder, 'data'),
    dbname: WIKI_ID,
    server: env.MW_SERVER,
    scriptpath: '',
    skins: 'Vector',
    pass: ADMIN.password,
  };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const installer = join(home(), 'maintenance/install.php');
  await promisify(execFile)('php', [installer, ...flags, 'Local wiki', ADMIN.name], { env });
}
