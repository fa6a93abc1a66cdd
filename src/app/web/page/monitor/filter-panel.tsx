import type { JSX } from 'preact';
import type { Agent } from '../../../../../schemas/filter-samples.js';
import { groupBy, sum } from '../../../../core/lists.js';
import type { FilterRate } from '../../../../monitor/filter-rates.js';
import type { ApiResponse } from '../../api.js';
import { amend, go, oneOf, ordinal, useAddress } from '../address.js';
import { useAnswer } from '../ask.js';
import { Choice } from '../controls.js';
import { Empty, number, Panel, percent, Table } from '../parts.js';
import { LineChart } from './line-chart.js';
import { Samples } from './samples.js';

const [CHARTED_PROPERTIES, TABLED_ROUNDS] = [8, 6];

const ABOUT: Record<Agent, string> = {
  main: "The share of each property's distant labels that the main agent kept out of training.",
  supplementary: "The share of the sentences around a label's own that the supplementary agent passed over.",
};

type PropertyRates = [property: string, rates: FilterRate[]];

const bySize = ([, a]: PropertyRates, [, b]: PropertyRates): number =>
  sum(b.map(({ seen }) => seen)) - sum(a.map(({ seen }) => seen));

/** The highest rate of the newest round comes first, and what that round did not see comes last. */
function byRate([, a]: PropertyRates, [, b]: PropertyRates): number {
  const [x, y] = [a.at(-1)!, b.at(-1)!];
  return y.round - x.round || y.dropped / y.seen - x.dropped / x.seen || y.seen - x.seen;
}

export function FilterPanel({
  rounds,
  rates,
}: Pick<ApiResponse<'overview'>, 'rounds' | 'rates'>): JSX.Element {
  const { params } = useAddress();
  const agent = oneOf<Agent>(params.get('agent'), ['main', 'supplementary']);
  const picked = { property: params.get('property') ?? '', round: ordinal(params.get('round')) };
  const properties = [
    ...groupBy(
      rates[agent].filter(({ seen }) => seen),
      ({ property }) => property,
    ),
  ].sort(byRate);
  const ids = properties.map(([property]) => property).sort();
  const { last: labels = {} } = useAnswer('labels', ids.length ? { properties: ids } : undefined);
  const nameOf = (property: string): string => labels[property] ?? property;
  const charted = properties.toSorted(bySize).slice(0, CHARTED_PROPERTIES);
  const tabled = rounds.slice(-TABLED_ROUNDS).reverse();
  if (!rounds.length)
    return (
      <Panel title="Noise filter">
        <Empty>
          The filter works while a model trains, and none has yet. Training needs <code>--wikidata</code>. It
          starts after <code>--round-pages</code> changed pages, or when the input ends.
        </Empty>
      </Panel>
    );
  const agents = (
    <Choice
      label="Agent"
      options={[
        ['main', 'Main agent'],
        ['supplementary', 'Supplementary agent'],
      ]}
      chosen={agent}
      choose={(agent) => go({ agent })}
    />
  );
  return (
    <Panel title="Noise filter" tools={agents}>
      <p class="quiet">{ABOUT[agent]} Click a rate to read its sentences.</p>
      {!properties.length && <Empty>This agent has judged nothing yet.</Empty>}
      {properties.length > 0 && (
        <div class="halves">
          <LineChart
            label="The drop rates of the largest properties, by round"
            series={charted.map(([property, own]) => ({
              name: nameOf(property),
              points: own.map(({ round, seen, dropped }) => ({ x: round, y: dropped / seen })),
            }))}
            markers={rounds.flatMap(({ number, epoch }) =>
              epoch ? [{ x: number, name: `model ${epoch}` }] : [],
            )}
            xStep={1}
            xText={(x) => `Round ${x}`}
            yText={percent}
            onPick={(series, round) => amend({ property: charted[series]?.[0], round })}
          />
          <div class="rates">
            <Table
              columns={[
                'Property',
                ...tabled.map(({ number, epoch }) => `Round ${number}${epoch ? '' : ', refused'}`),
              ]}
            >
              {properties.map(([property, own]) => (
                <tr key={property}>
                  <th scope="row">
                    {nameOf(property)} {nameOf(property) !== property && <small>{property}</small>}
                  </th>
                  {tabled.map(({ number: round }) => {
                    const rate = own.find((one) => one.round === round);
                    return (
                      <td key={round}>
                        {rate && (
                          <button
                            class="link"
                            aria-pressed={picked.property === property && picked.round === round}
                            onClick={() => amend({ property, round })}
                          >
                            {percent(rate.dropped / rate.seen)}{' '}
                            <small>
                              {number(rate.dropped)} of {number(rate.seen)}
                            </small>
                          </button>
                        )}
                      </td>
                    );
                  })}
                </tr>
              ))}
            </Table>
          </div>
        </div>
      )}
      {picked.property && <Samples picked={{ ...picked, agent }} name={nameOf(picked.property)} />}
    </Panel>
  );
}
