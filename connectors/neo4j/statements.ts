import { setImmediate } from 'node:timers/promises';
import type { Transaction as BoltTransaction } from 'neo4j-driver';
import { parameterNames } from '../cypher/fragments.js';
import type { Row, Statements } from '../cypher/store.js';
import { byRef, onOwnNodes } from './own-nodes.js';
import { asStored, typedValue } from './values.js';

/** One statement for all the rows. They travel as lists, since a map repeats its keys in each. */
function unwound(cypher: string, parameters: object[]): [cypher: string, parameters: Row] {
  const used = parameterNames(cypher);
  const rows = parameters.map((row) => used.map((name) => typedValue(name, (row as Row)[name])));
  const body = cypher.replace(/\$(\w+)/g, (_, name: string) => asStored(name, `row[${used.indexOf(name)}]`));
  // No statistics bear on a plan that finds its nodes by their own ids.
  return [
    `${cypher.startsWith(byRef('a')) ? 'CYPHER replan=skip ' : ''}UNWIND $rows AS row ${body}`,
    { rows },
  ];
}

/** The statements of an open transaction. */
export class BoltStatements implements Statements {
  readonly #sent: Promise<unknown>[] = [];

  constructor(private readonly bolt: BoltTransaction) {}

  run<Result>(cypher: string, parameters: object = {}): Promise<Result[]> {
    const typed = parameterNames(cypher).map((name) => [name, typedValue(name, (parameters as Row)[name])]);
    return this.#send(cypher, Object.fromEntries(typed) as Row);
  }

  /** Here it may hold a `WITH`, and an aggregate is over all the rows. */
  async each<Result>(cypher: string, parameters: object[]): Promise<Result[]> {
    if (parameters.length === 0) return [];
    const rows = this.#send<Result>(...unwound(cypher, parameters));
    this.#sent.push(rows);
    rows.catch(() => undefined);
    if (/\bRETURN\b/.test(cypher)) return this.drain().then(() => rows);
    // The server keeps the order, so it may run a write while the next is being encoded. `drain` throws its failure.
    await setImmediate();
    return [];
  }

  /** As `each`, with the `value` of each match. They come in one record, since the driver is slow to make many. */
  async collect<Value>(cypher: string, value: string, parameters: object[]): Promise<Value[]> {
    const [found] = await this.each<{ found: Value[] }>(
      `${cypher} RETURN collect(${value}) AS found`,
      parameters,
    );
    return found?.found ?? [];
  }

  /** Waits for all that was sent. In order, since after a failure the driver refuses the rest with an error that hides the cause. */
  async drain(): Promise<void> {
    for (const statement of this.#sent.splice(0)) await statement;
  }

  async #send<Result>(cypher: string, parameters: Row): Promise<Result[]> {
    const { records } = await this.bolt.run(onOwnNodes(cypher), parameters);
    return records.map((record) => record.toObject() as Result);
  }
}
