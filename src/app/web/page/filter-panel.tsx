import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Agent } from '../../../../schemas/filter-samples.js';
import { groupBy, sum } from '../../../core/lists.js';
import type { ApiResponse, ApiRequest } from '../api.js';
import { useAnswer } from './ask.js';
import { LineChart } from './line-chart.js';
import { Choice, Empty, Loaded, Marked, moment, number, Panel, percent, Table } from './parts.js';

const [CHARTED_PROPERTIES, TABLED_ROUNDS] = [8, 6];

const ABOUT: Record<Agent, string> = {
  main: "The share of each property's distant labels that the main agent kept out of training.",
  supplementary: "The share of the sentences around a label's own that the supplementary agent passed over.",
};

function Samples({ picked, name }: { picked: ApiRequest<'samples'>; name: string }): JSX.Element {
  const [asked, top] = [useAnswer('samples', picked), useRef<HTMLDivElement>(null)];
  useEffect(() => top.current?.scrollIntoView({ block: 'nearest' }), [asked.answer]);
  return (
    <div class="samples" ref={top}>
      <h3>
        {name}, round {picked.round}
      </h3>
      <Loaded asked={asked}>
        {({ sentences, gone }) => (
          <>
            <div class="halves">
              {['Dropped', 'Kept'].map((side) => {
                const own = sentences.filter(({ dropped }) => dropped === (side === 'Dropped'));
                return (
                  <section key={side} aria-label={side}>
                    <h4>{side}</h4>
                    {!own.length && <p class="quiet">None to show.</p>}
                    {own.map(({ score, text, value, title, page }, i) => (
                      <p key={i} class="sample">
                        <b>{score.toFixed(2)}</b>
                        <span>
                          <Marked text={text} marks={value ? [{ ...value, kind: 'value', name }] : []} />{' '}
                          <cite>{title ?? page}</cite>
                        </span>
                      </p>
                    ))}
                  </section>
                );
              })}
            </div>
            <p class="quiet">
              A sample across the scores, which are the agent's probability of keeping.
              {gone > 0 && ` Left out: ${gone} that their pages no longer have.`}
            </p>
          </>
        )}
      </Loaded>
    </div>
  );
}

export function FilterPanel({
  rounds,
  rates,
}: Pick<ApiResponse<'overview'>, 'rounds' | 'rates'>): JSX.Element {
  const [agent, setAgent] = useState<Agent>('main');
  const [picked, pick] = useState<{ property: string; round: number }>();
  const labels = useAnswer('properties', {}).answer ?? {};
  const nameOf = (property: string): string =>
    labels[property] && labels[property] !== property ? `${labels[property]} (${property})` : property;
  const properties = [...groupBy(rates[agent], ({ property }) => property)].sort(
    ([, a], [, b]) => sum(b.map(({ seen }) => seen)) - sum(a.map(({ seen }) => seen)),
  );
  const [charted, tabled] = [properties.slice(0, CHARTED_PROPERTIES), rounds.slice(-TABLED_ROUNDS)];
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
      choose={setAgent}
    />
  );
  return (
    <Panel title="Noise filter" tools={agents}>
      <p class="quiet">{ABOUT[agent]} Click a rate to read its sentences.</p>
      <div class="halves">
        <LineChart
          label="The drop rates of the largest properties, by round"
          series={charted.map(([property, own]) => ({
            name: labels[property] ?? property,
            points: own.map(({ round, seen, dropped }) => ({ x: round, y: dropped / seen })),
          }))}
          markers={rounds.flatMap(({ number, epoch }) =>
            epoch ? [{ x: number, name: `model ${epoch}` }] : [],
          )}
          xStep={1}
          xText={(x) => `Round ${x}`}
          yText={percent}
          onPick={(series, round) => pick({ property: charted[series]?.[0] ?? '', round })}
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
                <th scope="row">{nameOf(property)}</th>
                {tabled.map(({ number: round, at }) => {
                  const rate = own.find((one) => one.round === round);
                  return (
                    <td key={round}>
                      {rate && (
                        <button
                          class="link"
                          title={`${number(rate.dropped)} of ${number(rate.seen)}, ${moment(at)}`}
                          aria-pressed={picked?.property === property && picked.round === round}
                          onClick={() => pick({ property, round })}
                        >
                          {percent(rate.dropped / rate.seen)}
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
      {picked && <Samples picked={{ ...picked, agent }} name={nameOf(picked.property)} />}
    </Panel>
  );
}
