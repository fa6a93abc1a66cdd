import { writeFileSync } from 'node:fs';
import { startServer } from './server-process.js';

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

export const startJava = ({ args, ...options }) =>
  startServer({ command: 'java', define: '-D', args: [...SMALL_JVM, ...args], ...options });

/** Writes settings in the `name=value` form that both servers read. */
export function writeProperties(path, settings) {
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(path, lines.join(''), { mode: 0o600 });
}
