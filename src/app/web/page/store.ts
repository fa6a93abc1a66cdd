import { useLayoutEffect, useState } from 'preact/hooks';

/** State that outlasts the components which show it. */
export class Store<T> {
  readonly #listeners = new Set<(value: T) => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of this.#listeners) listener(value);
  }

  listen(listener: (value: T) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, show] = useState(store.value);
  useLayoutEffect(() => {
    show(store.value);
    return store.listen(show);
  }, [store]);
  return store.value;
}

/** A store that outlasts a reload too. */
export function keptIn<T>(storage: Storage, name: string, initial: T): Store<T> {
  const key = `factstream-${name}`;
  const store = new Store((JSON.parse(storage.getItem(key) ?? 'null') as T | null) ?? initial);
  store.listen((value) => storage.setItem(key, JSON.stringify(value)));
  addEventListener('storage', (event) => {
    if (event.storageArea === storage && event.key === key && event.newValue)
      store.set(JSON.parse(event.newValue) as T);
  });
  return store;
}
