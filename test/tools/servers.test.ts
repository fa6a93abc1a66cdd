import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { missingTool } from '../../tools/servers/java.js';
import { freePort } from '../../tools/servers/ports.js';
import { kafkaBrokers } from '../support/servers.js';

const SCRIPT = join(import.meta.dirname, '../../dist/tools/servers/main.js');

describe('npm run servers', () => {
  let data: string;
  const servers = (args: string, env = process.env) =>
    spawnSync(process.execPath, [SCRIPT, ...args.split(' '), '--data', data], { encoding: 'utf8', env });

  beforeEach(() => void (data = mkdtempSync(join(tmpdir(), 'factstream-script-'))));
  afterEach(() => {
    servers('stop');
    rmSync(data, { recursive: true });
  });

  it('leaves alone a process that has taken over a recorded pid', async () => {
    const stranger = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
    mkdirSync(join(data, 'kafka'));
    const record = { pid: stranger.pid, tag: '-Dfactstream.server=long-gone', address: '127.0.0.1:1' };
    writeFileSync(join(data, 'kafka', 'process.json'), JSON.stringify(record));

    const { stdout } = servers('stop kafka');
    stranger.stdin.end();
    expect(await once(stranger, 'exit')).toEqual([0, null]);
    expect(stdout).toBe('kafka: stopped\n');
  });

  it('says in one line that Java is missing', () => {
    expect(servers('start neo4j', { PATH: data })).toMatchObject({
      status: 1,
      stderr: 'neo4j: Java 17 or newer is not on the PATH\n',
    });
  });

  describe.skipIf(!kafkaBrokers || missingTool())('with Java and Maven', () => {
    it('says in one line that a port is taken', async () => {
      const occupant = createServer().listen(0, '127.0.0.1');
      await once(occupant, 'listening');
      onTestFinished(() => void occupant.close());
      const { port } = occupant.address() as AddressInfo;
      const { status, stderr } = servers(`start kafka --kafka-port ${port}`);
      expect(stderr).toContain(`kafka: Port ${port} is not free: choose another\n`);
      expect(status).toBe(1);
    });

    it('starts a server once, leaves it running, and stops it', async () => {
      const port = await freePort();
      const { stdout } = servers(`start kafka --kafka-port ${port}`);
      expect(stdout).toContain(`kafka: running at 127.0.0.1:${port}`);
      expect(servers(`start kafka --kafka-port ${port}`).stdout).toBe(stdout);
      expect(servers('status').stdout).toBe(`${stdout}neo4j: stopped\n`);
      expect(servers('stop kafka').stdout).toBe('kafka: stopped\n');
      expect(await freePort(port)).toBe(port);
    });
  });
});
