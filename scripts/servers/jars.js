import { execFile, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const MIN_JAVA = 17;
const COPY_DEPENDENCIES = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies';

export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'factstream');

/** @returns {string | undefined} What this machine lacks to run the servers, if anything. */
export function missingTool() {
  const java = spawnSync('java', ['-version'], { encoding: 'utf8' });
  if (java.status !== 0) return `Java ${MIN_JAVA} or newer is not on the PATH`;
  const version = Number(/version "(?:1\.)?(\d+)/.exec(java.stderr)?.[1]);
  if (version < MIN_JAVA) return `Java ${version} is on the PATH, but the servers need ${MIN_JAVA} or newer`;
  if (spawnSync('mvn', ['--version']).status !== 0) return 'Maven (mvn) is not on the PATH';
  return undefined;
}

/**
 * Fetches the artifacts and their dependencies, once for each version of the first.
 * @param {string[]} artifacts Maven coordinates, `group:artifact:version`.
 * @returns {Promise<string>} A Java class path.
 */
export async function classPath(artifacts) {
  const name = artifacts[0].split(':').slice(1).join('-');
  const folder = join(cacheFolder, 'jars', name);
  if (!existsSync(folder)) {
    console.error(`Fetching ${name} with Maven into ${folder}`);
    await fetchJars(artifacts, folder);
  }
  return join(folder, '*');
}

/** The folder appears whole or not at all, so an interrupted download is never taken for a finished one. */
async function fetchJars(artifacts, folder) {
  await mkdir(join(folder, '..'), { recursive: true });
  const work = await mkdtemp(`${folder}.partial-`);
  try {
    await writeFile(join(work, 'pom.xml'), pom(artifacts));
    const options = ['-DincludeScope=runtime', '-DoutputDirectory=jars', '-Dmdep.prependGroupId=true'];
    await promisify(execFile)('mvn', ['--batch-mode', '--quiet', COPY_DEPENDENCIES, ...options], {
      cwd: work,
    });
    await rename(join(work, 'jars'), folder);
  } catch (error) {
    const fetchedByAnotherProcess = existsSync(folder);
    if (fetchedByAnotherProcess) return;
    const reason = /\[ERROR\] (.+)/.exec(error.stdout ?? '')?.[1] ?? error.message;
    throw new Error(`Maven could not fetch ${artifacts[0]}: ${reason}`, { cause: error });
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

function pom(artifacts) {
  const coordinates = (artifact) => {
    const [group, name, version] = artifact.split(':');
    return `<groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version>`;
  };
  const dependencies = artifacts.map((artifact) => `<dependency>${coordinates(artifact)}</dependency>`);
  return `<project>
  <modelVersion>4.0.0</modelVersion>${coordinates('factstream:servers:0')}<packaging>pom</packaging>
  <dependencies>${dependencies.join('')}</dependencies>
</project>`;
}
