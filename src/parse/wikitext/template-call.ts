import type { Links } from './links.js';

/** One use of a template. Its arguments are trimmed, and already expanded. */
export interface TemplateCall {
  /** In lower case, with spaces for underscores. */
  name: string;
  args: string[];
  named: Map<string, string>;
  links: Links;
  library: { render: Renderer };
}

/** A renderer writes no argument twice: nested calls would double the text at each level. */
export type Renderer = (call: TemplateCall) => string;

/** Template names, separated by `|`, and what they render. */
export type Renderers = Record<string, Renderer | string>;

/** Has the library render a template as the one called `name`. */
export const like =
  (name: string): Renderer =>
  (call) =>
    call.library.render({ ...call, name });

const NAMED = /^\s*(\w[\w -]{0,40})=/;

export function readCall(
  head: string,
  parts: string[],
  links: Links,
  library: TemplateCall['library'],
): TemplateCall {
  const args: string[] = [];
  const named = new Map<string, string>();
  for (const part of parts) {
    const [prefix, key] = NAMED.exec(part) ?? [];
    if (prefix === undefined || key === undefined) args.push(part.trim());
    else named.set(key.trim().toLowerCase(), part.slice(prefix.length).trim());
  }
  for (let position = 1; position <= args.length + 1; position++) {
    const value = named.get(String(position));
    if (value !== undefined) args[position - 1] = value;
  }
  // A parser function, such as {{formatnum:4500}}, has its first argument after a colon.
  const title = head.trim().replace(/^(?:(?:safe)?subst:)?(?:template:)?/i, '');
  const colon = title.indexOf(':');
  if (colon >= 0) args.unshift(title.slice(colon + 1).trim());
  const name = (colon < 0 ? title : title.slice(0, colon)).replace(/[\s_]+/g, ' ').toLowerCase();
  return { name, args, named, links, library };
}
