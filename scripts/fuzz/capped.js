import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/src/app/cli/main.js', import.meta.url));
const REPORT_USAGE = `import { writeFileSync } from 'node:fs';
  if (!process.send) process.on('exit', () => writeFileSync(3, JSON.stringify(process.resourceUsage())));`;

/** Time is judged by the processor's, which a busy machine does not stretch. The clock only ends a hang. */
const CAPS = { cpuSeconds: 20, mebibytes: 768, clockSeconds: 1800 };

/** Runs factstream in a folder, with none of the user's settings. Throws if its main process passes a cap. */
export function runCapped(args, cwd) {
  const flags = [
    `--max-old-space-size=${CAPS.mebibytes}`,
    `--import=data:text/javascript,${encodeURIComponent(REPORT_USAGE)}`,
  ];
  const { status, signal, output } = spawnSync(process.execPath, [...flags, MAIN, ...args], {
    cwd,
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('FACTSTREAM_'))),
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
    timeout: CAPS.clockSeconds * 1000,
    killSignal: 'SIGKILL',
  });
  const [, stdout, stderr, report] = output;
  if (signal) throw new Error(`It was ended by ${signal}:\n${stderr.slice(0, 1000)}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(report);
  const [cpuSeconds, mebibytes] = [(userCPUTime + systemCPUTime) / 1e6, maxRSS / 1024];
  const usage = `${cpuSeconds.toFixed(1)} s, ${mebibytes.toFixed(0)} MiB`;
  if (cpuSeconds > CAPS.cpuSeconds || mebibytes > CAPS.mebibytes)
    throw new Error(`It took ${usage}, and may take ${CAPS.cpuSeconds} s and ${CAPS.mebibytes} MiB`);
  return { status, stdout, stderr, usage };
}
