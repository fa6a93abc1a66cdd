import type { FactorGraph, Scoring } from './factor-graph.js';
import { SparseVector } from './sparse-vector.js';

/** The right assignment, and what it costs to get each variable wrong. One that costs nothing is unlabelled. */
export interface Labels {
  values: Int32Array;
  costs: Float32Array;
}

/** A proposal, with the difference that it makes to the factors that it touches. One object serves a whole chain. */
export class Move {
  readonly features = new SparseVector();
  satisfaction = 0;
  length = 0;
  #graph!: FactorGraph;
  readonly #variables: Int32Array;
  readonly #before: Int32Array;

  constructor(mostVariables: number) {
    this.#variables = new Int32Array(mostVariables);
    this.#before = new Int32Array(mostVariables);
  }

  /** Changes the graph. The change stands unless it is undone. */
  make(graph: FactorGraph, variable: number, index: number): void {
    this.#graph = graph;
    this.features.clear();
    this.satisfaction = this.length = 0;
    graph.propose(variable, index, this);
  }

  /** At most once for each variable. */
  set(variable: number, value: number): void {
    const graph = this.#graph;
    if (graph.values[variable] === value) return;
    this.#variables[this.length] = variable;
    this.#before[this.length++] = graph.values[variable]!;
    graph.addFeatures(variable, -1, this.features);
    this.satisfaction -= graph.satisfaction(variable);
    graph.assign(variable, value);
    graph.addFeatures(variable, 1, this.features);
    this.satisfaction += graph.satisfaction(variable);
  }

  undo(): void {
    for (let i = 0; i < this.length; i++) this.#graph.assign(this.#variables[i]!, this.#before[i]!);
  }

  gain({ weights, enforcement }: Scoring): number {
    return this.features.dot(weights) + enforcement * this.satisfaction;
  }

  /** How far the loss against these labels falls. */
  correction({ values, costs }: Labels): number {
    let total = 0;
    for (let i = 0; i < this.length; i++) {
      const variable = this.#variables[i]!;
      if (this.#graph.values[variable] === values[variable]) total += costs[variable]!;
      else if (this.#before[i] === values[variable]) total -= costs[variable]!;
    }
    return total;
  }
}
