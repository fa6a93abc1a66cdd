import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { cacheFolder } from '../../connectors/files/folders.js';
import { numberWhere } from '../../src/app/cli/options.js';
import { SERVER_NAMES, START, type ServerName } from './index.js';
import { missingTool } from './java.js';
import { runningServer } from './server-process.js';

type Options = { data: string } & Partial<Record<`${ServerName}Port`, number>>;
type Act = (folder: string, name: ServerName, options: Options) => Promise<void> | undefined;

const port = numberWhere('a port from 1 to 65535', (n) => Number.isInteger(n) && n > 0 && n < 65536);
const program = new Command('npm run servers --').description(
  'Runs Kafka and Neo4j on loopback, without Docker. Needs Java 17 or newer, and Maven.',
);

/** Declares a command that acts on the named server, or on both at once, and then says how each stands. */
function serverCommand(command: string, description: string, act?: Act): Command {
  async function actOn(name: ServerName, options: Options): Promise<void> {
    const folder = join(options.data, name);
    try {
      await act?.(folder, name, options);
      const server = runningServer(folder);
      const status = server
        ? `running at ${server.address} (pid ${server.pid}, files in ${folder})`
        : 'stopped';
      console.log(`${name}: ${status}`);
    } catch (error) {
      console.error(`${name}: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
  return program
    .command(command)
    .description(description)
    .addArgument(new Argument('[server]', 'only this one').choices(SERVER_NAMES))
    .option('--data <dir>', 'where the servers keep their data and logs', cacheFolder('servers'))
    .action(async (only: ServerName | undefined, options: Options) => {
      await Promise.all((only ? [only] : SERVER_NAMES).map((name) => actOn(name, options)));
    });
}

serverCommand('start', 'start the servers and leave them running', async (folder, name, options) => {
  if (runningServer(folder)) return;
  const missing = missingTool();
  if (missing) throw new Error(missing);
  await START[name]({ folder, port: options[`${name}Port`], detached: true });
})
  .option('--kafka-port <port>', "Kafka's port", port, 19092)
  .option('--neo4j-port <port>', "Neo4j's Bolt port", port, 17687);
serverCommand('stop', 'stop the servers and keep their data', (folder) => runningServer(folder)?.stop());
serverCommand('status', 'say which servers run, and where');

await program.parseAsync();
