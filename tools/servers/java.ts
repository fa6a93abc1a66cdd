import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa, execaSync } from 'execa';
import { cacheFolder } from '../../connectors/files/folders.js';

const MIN_JAVA = 17;
const COPY_JARS = [
  'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies',
  '-DincludeScope=runtime',
  '-DoutputDirectory=jars',
  '-Dmdep.prependGroupId=true',
];

/** Favours a quick start and little memory over peak speed. */
export const SMALL_JVM = [
  '-Xms64m',
  '-Xmx512m',
  '-XX:+UseSerialGC',
  '-XX:TieredStopAtLevel=1',
  '-XX:MetaspaceSize=256m',
  '-XX:+UnlockDiagnosticVMOptions',
  '-XX:-BytecodeVerificationRemote',
];

export type Properties = Record<string, string | number | boolean>;

export function writeProperties(path: string, properties: Properties): void {
  mkdirSync(dirname(path), { recursive: true });
  const lines = Object.entries(properties).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(path, lines.join(''), { mode: 0o600 });
}

/** What this machine lacks to run Kafka and Neo4j, if anything. */
export function missingTool(): string | undefined {
  const run = execaSync({ reject: false });
  const java = run`java -version`;
  if (java.failed) return `Java ${MIN_JAVA} or newer is not on the PATH`;
  const version = Number(/version "(?:1\.)?(\d+)/.exec(java.stderr)?.[1]);
  if (version < MIN_JAVA) return `Java ${version} is on the PATH, but the servers need ${MIN_JAVA} or newer`;
  return run`mvn --version`.failed ? 'Maven (mvn) is not on the PATH' : undefined;
}

/** The class path of Maven artifacts, `group:artifact:version`. They are fetched once for each version of the first. */
export async function classPath(main: string, ...others: string[]): Promise<string> {
  const folder = cacheFolder('jars', main.split(':').slice(1).join('-'));
  if (!existsSync(folder)) await fetchJars([main, ...others], folder);
  return join(folder, '*');
}

/** The folder appears whole or not at all, so an interrupted download is never taken for a finished one. */
async function fetchJars(artifacts: string[], folder: string): Promise<void> {
  console.error(`Fetching ${artifacts[0]} with Maven into ${folder}`);
  mkdirSync(dirname(folder), { recursive: true });
  const cwd = mkdtempSync(`${folder}.partial-`);
  try {
    writeFileSync(join(cwd, 'pom.xml'), pom(artifacts));
    const maven = await execa({ cwd, reject: false })`mvn --batch-mode --quiet ${COPY_JARS}`;
    const isFetchedByAnotherProcess = existsSync(folder);
    if (isFetchedByAnotherProcess) return;
    const reason = /\[ERROR\] (.+)/.exec(maven.stdout)?.[1] ?? maven.shortMessage;
    if (maven.failed) throw new Error(`Maven could not fetch ${artifacts[0]}: ${reason}`);
    renameSync(join(cwd, 'jars'), folder);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function pom(artifacts: string[]): string {
  const coordinates = (artifact: string): string =>
    artifact.replace(
      /(.+):(.+):(.+)/,
      '<groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version>',
    );
  const dependencies = artifacts.map((artifact) => `<dependency>${coordinates(artifact)}</dependency>`);
  return `<project>
  <modelVersion>4.0.0</modelVersion>${coordinates('factstream:servers:0')}<packaging>pom</packaging>
  <dependencies>${dependencies.join('')}</dependencies>
</project>`;
}
