import type { JSX } from 'preact';
import { useAddress } from '../address.js';
import { Entity } from './entity.js';
import { Found, SearchBox } from './search.js';

export function Explore(): JSX.Element {
  const { id, params } = useAddress();
  return (
    <>
      <SearchBox />
      {id && !params.get('q')?.trim() ? <Entity key={id} id={id} /> : <Found />}
    </>
  );
}
