import { execFileSync, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { freePort } from '../../tools/servers/ports.js';
import { factstream, linesOf, SAMPLE } from '../support/cli.js';
import { sampleItems } from '../support/labelled.js';
import { program } from '../support/programs.js';
import { scratchFile, scratchFolder } from '../support/scratch.js';
import { demoCopy, serving } from '../support/serving.js';

const [promtool, prometheus] = [program('promtool'), program('prometheus')];
const TOKEN = 'a-token-for-the-tests';
const NOISE = [
  'A freight wagon of EMPLOYER derailed that winter.',
  'Fog hid the chimneys of EMPLOYER.',
  'Shares in EMPLOYER fell sharply.',
  'Pigeons nested on the roof of EMPLOYER.',
  'A ballad mocks EMPLOYER.',
  'No map shows the yard of EMPLOYER, they say.',
  'Clerks at EMPLOYER drank tea.',
];

const employerOf = (title: string) => {
  const own = sampleItems
    .find((item) => item.title === title)
    ?.statements.find(({ property }) => property === 'P108');
  return sampleItems.find(({ id }) => id === own?.value.id)?.title;
};

/** New revisions, of which half name their subject's employer only in passing. That makes its label wrong. */
function noisyEdits() {
  return linesOf(SAMPLE.revisions).map((line, i) => {
    const revision = JSON.parse(line);
    const own = i % 2 === 0 && employerOf(revision.title);
    const noise = NOISE[i % NOISE.length]!.replace('EMPLOYER', `[[${own}]]`);
    const text = revision.text.replace(new RegExp(`[A-Z][^.>}\\n]*\\[\\[${own}\\]\\][^.]*\\.`, 'g'), noise);
    return JSON.stringify({ ...revision, text, revisionId: 5000 + i, timestamp: '2025-01-01' });
  });
}

/** The shipped settings and rules, with a target on loopback. */
async function startPrometheus(target: string) {
  const shipped = parse(readFileSync('monitoring/prometheus.yml', 'utf8'));
  const config = {
    global: { scrape_interval: '3s', evaluation_interval: '1s' },
    rule_files: shipped.rule_files.map((file: string) => resolve('monitoring', file)),
    scrape_configs: [
      {
        ...shipped.scrape_configs[0],
        authorization: { credentials: TOKEN },
        static_configs: [{ targets: [target] }],
      },
    ],
  };
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [
    `--config.file=${scratchFile('prometheus.yml', stringify(config))}`,
    `--storage.tsdb.path=${scratchFolder()}`,
  ];
  const child = spawn(prometheus!, [...flags, `--web.listen-address=${address}`], { stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  return async (query: string) => {
    const { status, data } = await (
      await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query })}`)
    ).json();
    expect(status, query).toBe('success');
    return data.result;
  };
}

describe.skipIf(!promtool || !prometheus)('Prometheus', () => {
  test('promtool passes the tests of the alert rules', () => {
    expect(
      execFileSync(promtool!, ['test', 'rules', 'test/monitor/alerts.test.yml'], { encoding: 'utf8' }),
    ).toContain('SUCCESS');
  });

  test("it scrapes factstream, and more noise in one property's labels raises its drop rate and fires the alert", async () => {
    const data = await demoCopy();
    const server = await serving(['serve', '--data', data, '--token', TOKEN]);
    onTestFinished(server.stop);
    const query = await startPrometheus(new URL(server.url).host);
    const soon = (check: () => Promise<void>) => vi.waitFor(check, { timeout: 60_000, interval: 500 });
    const drifting = async () =>
      (await query('ALERTS{alertname="FactstreamFilterDrifts",alertstate="firing"}')).map(
        ({ metric }) => metric.property,
      );
    await soon(async () =>
      expect((await query('sum(factstream_revisions_built_total)'))[0].value[1]).toBe('126'),
    );
    expect(await drifting()).toEqual([]);

    const metrics = await (
      await fetch(`${server.url}metrics`, { headers: { authorization: `Bearer ${TOKEN}` } })
    ).text();
    execFileSync(promtool!, ['check', 'metrics'], { input: metrics });
    const { panels } = JSON.parse(readFileSync('monitoring/grafana/factstream.json', 'utf8'));
    for (const { expr } of panels
      .flatMap(({ targets }) => targets)
      .filter(({ expr }) => !expr.includes('wiki')))
      await soon(async () =>
        expect(await query(expr.replace('$__rate_interval', '1m')), expr).not.toEqual([]),
      );

    await factstream([
      'run',
      '--input',
      scratchFile('noisy.jsonl', noisyEdits().join('\n')),
      '--data',
      data,
      '--steps',
      '24',
      '--model',
      'starter',
    ]);
    const rates = JSON.parse(
      await factstream(['filter', 'stats', '--refused', '--property', 'P108', '--json', '--data', data]),
    );
    const [before, after] = rates.map(({ seen, dropped }) => dropped / seen);
    expect(after - before).toBeGreaterThan(0.1);
    await soon(async () => expect(await drifting()).toEqual(['P108']));
  }, 400_000);
});
