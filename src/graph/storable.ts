import { digest } from '../core/identity.js';

/** Neo4j indexes no key over 8,164 bytes, and a UTF-16 unit takes at most three. */
const MAX_ID_LENGTH = 1024;

/** Both stores hold UTF-8, which has no lone surrogates. Replacing them here keeps the two alike. */
export function storableText(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\uFFFD');
}

export function storableOrNull(text: string | undefined): string | null {
  return text === undefined ? null : storableText(text);
}

export function storableId(id: string): string {
  return storableText(id.length <= MAX_ID_LENGTH ? id : `${id.slice(0, MAX_ID_LENGTH)}#${digest(id)}`);
}
