import { createHash } from 'node:crypto';
import type { Title } from './titles.js';

export interface RevisionHead {
  id: number;
  /** 0 for a page's first. */
  parentId: number;
  timestamp: string;
  size: number;
  sha1: string;
  hidden?: Partial<Record<'text' | 'user' | 'comment' | 'suppressed', boolean>>;
}

/** What an article and an entity's page have in common. Neither is ever changed, only replaced. */
export interface HostedPage extends Pick<Title, 'ns' | 'title'> {
  id: number;
  model?: string;
  redirect?: Pick<Title, 'ns' | 'title'>;
  latest: RevisionHead;
}

/** When what was never stored is said to have been written. */
export const LONG_AGO = '2020-01-01T00:00:00Z';

export const inSeconds = (time: number | string): string =>
  new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');

export const measure = (text: string): Pick<RevisionHead, 'size' | 'sha1'> => ({
  size: Buffer.byteLength(text),
  sha1: createHash('sha1').update(text).digest('hex'),
});
