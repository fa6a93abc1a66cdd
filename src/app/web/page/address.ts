import { throttle } from 'es-toolkit/function/throttle';
import { useEffect } from 'preact/hooks';
import { Store, useStore } from './store.js';

/** Browsers refuse over a hundred changes of address in ten seconds, and a held key makes more. */
const WRITE_MS = 150;

/** The whole of what is shown, as `#/view/id?name=value`. */
export interface Address {
  view: string;
  id?: string;
  params: URLSearchParams;
  /** Counts the entries of the browser's history that were shown. */
  visit: number;
}

/** An empty value takes the parameter away. A list gives it once for each item. */
export type Changes = Record<string, string | number | string[] | undefined>;

function parse(hash: string, visit: number): Address {
  const [, view = '', id = '', query] = /^#\/(\w*)\/?([^?]*)\??(.*)/.exec(hash) ?? [];
  // Unlike `decodeURIComponent`, this takes a mistyped address as it stands.
  const decoded = new URLSearchParams(`id=${id}`).get('id');
  return { view, id: decoded || undefined, params: new URLSearchParams(query), visit };
}

function changed(before: URLSearchParams, changes: Changes): URLSearchParams {
  const params = new URLSearchParams(before);
  for (const [name, value] of Object.entries(changes)) {
    params.delete(name);
    for (const one of Array.isArray(value) ? value : value ? [value] : []) params.append(name, String(one));
  }
  return params;
}

export function hashOf({ view, id, params }: Omit<Address, 'visit'>): string {
  return `#/${view}${id ? `/${encodeURIComponent(id)}` : ''}${params.size ? `?${params}` : ''}`;
}

export const linkTo = (view: string, id?: string, changes: Changes = {}): string =>
  hashOf({ view, id, params: changed(new URLSearchParams(), changes) });

export const entityLink = (id: string, fact?: string): string => linkTo('explore', id, { fact });

const address = new Store(parse(location.hash, 0));
let written = location.hash;

function write(how: 'pushState' | 'replaceState'): void {
  // The user has just gone elsewhere, and its event is on its way.
  if (location.hash !== written) return;
  history[how](null, '', hashOf(address.value));
  written = location.hash;
}

const replaceSoon = throttle(() => write('replaceState'), WRITE_MS);
addEventListener('click', replaceSoon.flush, { capture: true });
addEventListener('hashchange', () => {
  replaceSoon.cancel();
  address.set(parse((written = location.hash), address.value.visit + 1));
});

export const useAddress = (): Address => useStore(address);

/** Changes the view in a step that Back undoes. */
export function go(changes: Changes): void {
  replaceSoon.flush();
  const { params, visit } = address.value;
  address.set({ ...address.value, params: changed(params, changes), visit: visit + 1 });
  if (hashOf(address.value) !== written) write('pushState');
}

/** Changes it by too little for a step of its own, as a typed letter does. */
export function amend(changes: Changes): void {
  address.set({ ...address.value, params: changed(address.value.params, changes) });
  replaceSoon();
}

/** A parameter that has one of a few values. The first is for an address that has none of them. */
export function oneOf<T extends string>(value: string | null, options: readonly [T, ...T[]]): T {
  return options.find((option) => option === value) ?? options[0];
}

/** A parameter that counts from 1. */
export const ordinal = (value: string | null): number =>
  /^[1-9]\d{0,5}$/.test(value ?? '') ? Number(value) : 1;

export function useTitle(title: string | undefined): void {
  useEffect(() => void (title && (document.title = `${title} · factstream`)), [title]);
}
