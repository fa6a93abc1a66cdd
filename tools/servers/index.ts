import { startKafka } from './kafka.js';
import { startNeo4j } from './neo4j.js';

export const START = { kafka: startKafka, neo4j: startNeo4j };
export type ServerName = keyof typeof START;
export const SERVER_NAMES = Object.keys(START) as ServerName[];
