import type { LabelledPage } from '../../schemas/groups.js';
import type { Scope } from '../../schemas/model.js';
import { hasSubject, TITLE, type Encoded, type Mention } from './document.js';

/** Whose fact it is, where `mentions` are those of its subject in the order of the text. */
export function scopeOf({ prose }: Pick<Encoded, 'prose'>, mentions: readonly Mention[]): Scope {
  return hasSubject(prose) && mentions[0]?.sentence === TITLE ? 'subject' : 'other';
}

/** The same for one of a labelled page's things, where it was settled as the page was labelled. */
export function labelScope(page: LabelledPage, subject: number): Scope {
  return subject === page.subject ? 'subject' : 'other';
}
