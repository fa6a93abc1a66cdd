import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** A library that few runs need, and that would slow the start of every command. */
export function onDemand<Library>(name: string): () => Library {
  let library: Library | undefined;
  return () => (library ??= require(name) as Library);
}
