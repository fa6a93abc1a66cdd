import { capitalize } from 'es-toolkit/string/capitalize';
import { DirectEdge } from '../../schemas/graph.js';
import { EntityKind } from '../../schemas/value.js';
import { groupBy } from '../../src/core/lists.js';
import type { StoredEvidence } from '../../src/graph/page-draft.js';
import { assignments, names, propertyMap } from '../cypher/fragments.js';
import {
  byKey,
  directLink,
  edgeField,
  edgePattern,
  propertiesOf,
  type Edge,
  type Link,
} from '../cypher/links.js';
import type { PackedProse, Transaction, Triple, TripleEdges } from '../cypher/store.js';
import { BoltNodes } from './bolt-nodes.js';
import { byRef } from './own-nodes.js';
import { putProse } from './prose.js';
import type { BoltStatements } from './statements.js';
import { listOf, recordOf, withIds } from './values.js';

/** Of any type. */
const DIRECT = directLink('');
const ENDS = `${byRef('a')} ${byRef('b')}`;
const OF_TRIPLE = `${ENDS} MATCH (a)-[r]->(b) WHERE type(r) = $type AND r.id = $id`;

interface Database {
  /** These labels are left to the user, whose constraint might refuse two people of one name. */
  constrained: ReadonlySet<string>;
  dynamicTypes?: boolean;
}

/** Most calls are one statement. */
export class BoltTransaction extends BoltNodes implements Transaction {
  constructor(
    statements: BoltStatements,
    private readonly database: Database,
  ) {
    super(statements);
  }

  async edges<Found>(
    link: Link,
    end: 'from' | 'to',
    ids: Iterable<string>,
    fields: string[],
  ): Promise<Found[]> {
    const all = [...new Set([end, ...link.key, ...fields])];
    const found = await this.statements.collect<unknown[]>(
      `MATCH ${edgePattern(link, end)}`,
      `[${all.map(edgeField).join(', ')}]`,
      withIds(ids),
    );
    return found.map((values) => recordOf(all, values));
  }

  async evidenceAt<Name extends keyof StoredEvidence>(
    link: Link,
    ids: string[],
    properties: readonly Name[],
  ): Promise<(Pick<StoredEvidence, Name | 'id'> & { to: string })[]> {
    const all = [...new Set(['id', ...properties])];
    const found = await this.statements.collect<[ref: number, to: string, values: unknown[]]>(
      `MATCH ${edgePattern(link, 'to')}`,
      `[id(a), b.id, ${listOf('a', all)}]`,
      withIds(ids),
    );
    return found.map(([ref, to, values]) => {
      const evidence = recordOf<StoredEvidence>(all, values);
      this.known('Evidence').refs.set(evidence.id, ref);
      return Object.assign(evidence, { to });
    });
  }

  unlinked({ type, from, to }: Link, ids: string[]): Promise<string[]> {
    const match = `MATCH (b:${to} {id: $id}) WHERE NOT EXISTS { MATCH (b)<-[:${type}]-(:${from}) }`;
    return this.statements.collect(match, 'b.id', withIds(ids));
  }

  link(link: Link, edges: Edge[]): Promise<void> {
    return this.#create(`\`${link.type}\``, link, edges);
  }

  async relink(link: Link, properties: string[], changes: Pick<Edge, 'from'>[]): Promise<void> {
    await this.statements.each(`${byKey(link)} SET ${assignments('r', properties)}`, changes);
  }

  async unlink(link: Link, edges: Pick<Edge, 'from'>[]): Promise<void> {
    await this.statements.each(`${byKey(link)} DELETE r`, edges);
  }

  /** A transaction reads them before it writes any, so a new entity has none. */
  async directEdges(triples: Triple[]): Promise<DirectEdge[]> {
    const { created } = this.known('Entity');
    const found = await this.statements.collect<unknown[]>(
      OF_TRIPLE,
      listOf('r', names(DirectEdge)),
      await this.#withRefs(
        DIRECT,
        triples.filter(({ from, to }) => !created.has(from) && !created.has(to)),
      ),
    );
    return found.map((values) => recordOf(names(DirectEdge), values));
  }

  async putDirectEdges(triples: TripleEdges[]): Promise<void> {
    const outdated = triples.filter(({ replaces }) => replaces);
    await this.statements.each(`${OF_TRIPLE} DELETE r`, await this.#withRefs(DIRECT, outdated));
    const made = triples.flatMap(({ type, from, to, edges }) =>
      edges.map((edge) => ({ type, from, to, ...edge })),
    );
    if (this.database.dynamicTypes) await this.#create('$($type)', DIRECT, made);
    else
      for (const [type, some] of groupBy(made, ({ type }) => type)) await this.link(directLink(type), some);
  }

  async labelKinds(entities: Parameters<Transaction['labelKinds']>[0]): Promise<void> {
    const { refs } = this.known('Entity');
    const nodes = (some: typeof entities): object[] => some.map(({ id }) => ({ n: refs.get(id) }));
    for (const kind of EntityKind.options) {
      const label = capitalize(kind);
      const lose = entities.filter(({ was, is }) => was === kind && is !== kind);
      await this.statements.each(`${byRef('n')} REMOVE n:${label}`, nodes(lose));
      const gain = this.database.constrained.has(label) ? [] : entities.filter(({ is }) => is === kind);
      await this.statements.each(`${byRef('n')} SET n:${label}`, nodes(gain));
    }
  }

  putProse(prose: PackedProse[]): Promise<void> {
    return putProse(this.statements, prose);
  }

  async #create(type: string, link: Link, edges: Edge[]): Promise<void> {
    await this.statements.each(
      `${ENDS} CREATE (a)-[:${type} ${propertyMap(propertiesOf(link))}]->(b)`,
      await this.#withRefs(link, edges),
    );
  }

  /** As the parameters `a` and `b` of `ENDS`. */
  async #withRefs(link: Link, edges: Pick<Edge, 'from' | 'to'>[]): Promise<object[]> {
    const refsAt = (end: 'from' | 'to'): Promise<Map<string, number>> =>
      this.refs(
        link[end],
        edges.map((edge) => edge[end]),
      );
    const [starts, ends] = [await refsAt('from'), await refsAt('to')];
    return edges.map((edge) => ({ a: starts.get(edge.from), b: ends.get(edge.to), ...edge }));
  }
}
