import type { Entity } from '../../schemas/entity.js';

export const HUMAN = 'Q5';
export const INSTANCE_OF = 'P31';
export const SUBCLASS_OF = 'P279';

function itemsOf(entity: Entity | undefined, wanted: string): string[] {
  return (entity?.statements ?? []).flatMap(({ property, value }) =>
    property === wanted && value.type === 'entity' ? [value.id] : [],
  );
}

/** The classes that it is an "instance of". */
export function typesOf(entity: Entity | undefined): string[] {
  return itemsOf(entity, INSTANCE_OF);
}

/** The classes that it is a "subclass of". */
export function superclassesOf(entity: Entity | undefined): string[] {
  return itemsOf(entity, SUBCLASS_OF);
}
