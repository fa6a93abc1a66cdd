import { ok } from 'node:assert/strict';
import { execaSync } from 'execa';
import { CLEAN_ENV, FACTSTREAM } from '../workspace.js';

/** Time is judged by the processor's, which a busy machine does not stretch. The clock only ends a hang. */
const CAPS = { cpuSeconds: 20, mebibytes: 768, clockSeconds: 1800 };
const REPORT_USAGE = `import { writeFileSync } from 'node:fs';
  if (!process.send) process.on('exit', () => writeFileSync(3, JSON.stringify(process.resourceUsage())));`;
const FLAGS = [
  `--max-old-space-size=${CAPS.mebibytes}`,
  `--import=data:text/javascript,${encodeURIComponent(REPORT_USAGE)}`,
];

/** Runs factstream in a folder, with none of the user's settings. Throws if its main process passes a cap. */
export function runCapped(
  args: string[],
  cwd: string,
  mostMebibytes = CAPS.mebibytes,
): { exitCode?: number } & Record<'stdout' | 'stderr' | 'usage', string> {
  const { exitCode, signal, stdout, stderr, stdio } = execaSync(
    process.execPath,
    [...FLAGS, FACTSTREAM, ...args],
    {
      cwd,
      env: CLEAN_ENV,
      extendEnv: false,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      maxBuffer: 2 ** 29,
      timeout: CAPS.clockSeconds * 1000,
      killSignal: 'SIGKILL',
      reject: false,
    },
  );
  ok(!signal, `It was ended by ${signal}:\n${stderr.slice(0, 1000)}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stdio[3]) as NodeJS.ResourceUsage;
  const [cpuSeconds, mebibytes] = [(userCPUTime + systemCPUTime) / 1e6, maxRSS / 1024];
  const usage = `${cpuSeconds.toFixed(1)} s, ${mebibytes.toFixed(0)} MiB`;
  const isWithin = cpuSeconds <= CAPS.cpuSeconds && mebibytes <= mostMebibytes;
  ok(isWithin, `It took ${usage}, and may take ${CAPS.cpuSeconds} s and ${mostMebibytes} MiB`);
  return { exitCode, stdout, stderr, usage };
}
