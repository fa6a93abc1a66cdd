import type { EntityNode } from '../../../schemas/graph.js';

/** An entity, with how many facts it is or was the subject of. */
export interface NamedNode extends Pick<
  EntityNode,
  'id' | 'label' | 'aliases' | 'name' | 'kind' | 'canonical' | 'joined'
> {
  facts: number;
}

export interface NameLookup {
  /** An entity's `words` must have each, the rarest first. One that ends in `*` is only how a word begins. */
  words: string[][];
  ids: string[];
}

/** The standing facts of one property in which an entity has one role. */
export interface FactGroup {
  entity: string;
  canonical: string;
  role: 'subject' | 'value' | 'qualifier';
  property: string;
  label: string;
  /** Their ids, the surest first. They are left out where the entity is the value of very many. */
  facts?: string[];
}

/** What `search` needs of a graph. The time of each call hardly grows with the graph. */
export interface GraphSearcher {
  /** Those with the ids, and for each list of words the few with the shortest labels. */
  entitiesNamed(lookup: NameLookup): Promise<NamedNode[]>;
  /** Those of these canonical entities, and of all that are joined to them. */
  factGroups(things: Pick<NamedNode, 'canonical' | 'joined'>[]): Promise<FactGroup[]>;
  /** The surest of a group's facts, where they were left out. */
  surestFacts(group: Pick<FactGroup, 'entity' | 'property'>): Promise<string[]>;
}
