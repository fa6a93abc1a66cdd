import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { groupBy } from '../../../../core/lists.js';
import type { EntityChoice, EntityPage } from '../../../../graph/browse/entity-page.js';
import { amend, entityLink, useAddress } from '../address.js';
import { ask, mendings } from '../ask.js';
import type { Picking } from '../fact/claim.js';
import { Network } from '../graph/network.js';
import { Failure, number } from '../parts.js';
import { useStore } from '../store.js';

export type Filters = Omit<EntityChoice, 'page'>;

/** The facts of the expanded entities. An id that comes again stands for its next page. */
function useExpansions(ids: string[], filters: Filters): { pages: EntityPage[]; error?: string } {
  const [state, setState] = useState<ReturnType<typeof useExpansions>>({ pages: [] });
  const mended = useStore(mendings);
  const asked = useMemo(() => new Map<string, Promise<EntityPage>>(), [JSON.stringify(filters), mended]);
  useEffect(() => {
    let isWanted = true;
    const requests = ids.map((id, i) => {
      const page = ids.slice(0, i + 1).filter((other) => other === id).length;
      const key = `${page} ${id}`;
      if (!asked.has(key)) asked.set(key, ask('entity', { id, page, ...filters }));
      return asked.get(key)!;
    });
    void Promise.allSettled(requests).then((outcomes) => {
      const pages = outcomes.flatMap((one) => (one.status === 'fulfilled' ? [one.value] : []));
      const failure = outcomes.find((one) => one.status === 'rejected');
      if (failure) asked.clear();
      if (isWanted) setState({ pages, error: (failure?.reason as Error | undefined)?.message });
    });
    return () => void (isWanted = false);
  }, [JSON.stringify(ids), asked]);
  return state;
}

/** An entity amid its neighbours, each of which a click expands in place. */
export function Neighbourhood({
  entity,
  filters,
  ...picking
}: { entity: EntityPage; filters: Filters } & Picking): JSX.Element {
  const open = useAddress().params.getAll('open');
  const { pages, error } = useExpansions(open, filters);
  const facts = [entity, ...pages].flatMap(({ facts }) => facts).filter(({ status }) => status === 'active');
  const centres = [entity, ...pages].map(({ id }) => id);
  const expand = (id: string): void => amend({ open: [...open, id] });
  return (
    <>
      <Network
        facts={facts}
        centres={centres}
        onEntity={(id) => !centres.includes(id) && !open.includes(id) && expand(id)}
        hint="Click an entity to expand it, or an edge to see its fact."
        {...picking}
      />
      {error && <Failure message={error} />}
      <ul class="expanded" aria-label="Expanded">
        {[...groupBy(pages, ({ id }) => id).values()].map((own) => {
          const { id, label, members, paging } = own.at(-1)!;
          // Since a merge, the address may have it under another of its ids.
          const others = open.filter((other) => !members.some((member) => member.id === other));
          const left = (paging.total ?? 0) - paging.page * paging.size;
          return (
            <li key={id}>
              <a href={entityLink(id)}>
                <bdi>{label}</bdi>
              </a>
              {left > 0 && (
                <button class="link" onClick={() => expand(id)}>
                  Draw more of the other {number(left)}
                </button>
              )}
              <button
                class="link plain"
                aria-label={`Collapse ${label}`}
                onClick={() => amend({ open: others })}
              >
                ×
              </button>
            </li>
          );
        })}
      </ul>
    </>
  );
}
