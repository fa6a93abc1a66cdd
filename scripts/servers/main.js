import { join } from 'node:path';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { cacheFolder, missingTool } from './jars.js';
import { startKafka } from './kafka.js';
import { startNeo4j } from './neo4j.js';
import { runningServer, stopServer } from './server-process.js';

const LAUNCHERS = { kafka: startKafka, neo4j: startNeo4j };

const program = new Command('npm run servers --').description(
  'Runs Kafka and Neo4j on loopback, without Docker. Needs Java 17 or newer, and Maven.',
);

/** Declares a command that acts on the named server, or on both at once. */
function serverCommand(command, description, act) {
  return program
    .command(command)
    .description(description)
    .addArgument(new Argument('[server]', 'only this one').choices(Object.keys(LAUNCHERS)))
    .option('--data <dir>', 'where the servers keep their data and logs', join(cacheFolder, 'servers'))
    .action(async (server, options) => {
      const names = server ? [server] : Object.keys(LAUNCHERS);
      await Promise.all(
        names.map(async (name) => {
          try {
            console.log(`${name}: ${await act(join(options.data, name), name, options)}`);
          } catch (error) {
            console.error(`${name}: ${error.message}`);
            process.exitCode = 1;
          }
        }),
      );
    });
}

function parsePort(text) {
  const port = Number(text);
  if (Number.isInteger(port) && port > 0 && port < 65536) return port;
  throw new InvalidArgumentError('Expected a port from 1 to 65535.');
}

function status(folder) {
  const server = runningServer(folder);
  return server ? `running at ${server.address} (pid ${server.pid}, files in ${folder})` : 'stopped';
}

async function start(folder, name, options) {
  if (!runningServer(folder)) {
    const missing = missingTool();
    if (missing) throw new Error(missing);
    await LAUNCHERS[name]({ folder, port: options[`${name}Port`], detached: true });
  }
  return status(folder);
}

async function stop(folder) {
  await stopServer(folder);
  return status(folder);
}

serverCommand('start', 'start the servers and leave them running', start)
  .option('--kafka-port <port>', "Kafka's port", parsePort, 19092)
  .option('--neo4j-port <port>', "Neo4j's Bolt port", parsePort, 17687);
serverCommand('stop', 'stop the servers and keep their data', stop);
serverCommand('status', 'say which servers run, and where', status);

await program.parseAsync();
