import {
  Chart,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
  type Plugin,
} from 'chart.js';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { range } from '../../../../core/lists.js';

Chart.register(LineController, LineElement, PointElement, LinearScale, Legend, Tooltip);

const COLOURS = ['#2f6fdb', '#d9730d', '#1a9366', '#b44bc2', '#d6455d', '#1497b3', '#8a7a18', '#7a8494'];
const [INK, RULE] = ['#7a8494', '#7a849430'];

export interface Series {
  name: string;
  points: { x: number; y: number | null }[];
}

interface Props {
  label: string;
  series: Series[];
  /** Upright lines, with a word each. */
  markers: { x: number; name: string }[];
  xText: (x: number) => string;
  yText?: (y: number) => string;
  /** The ticks of x are multiples of this. */
  xStep: number;
  /** Makes the points large enough to click. */
  onPick?: (series: number, x: number) => void;
}

function markerLines(markersOf: () => Props['markers']): Plugin<'line'> {
  return {
    id: 'markers',
    beforeDatasetsDraw({ ctx, chartArea: { left, right, top, bottom }, scales }) {
      Object.assign(ctx, { fillStyle: INK, font: '11px system-ui, sans-serif', textAlign: 'right' });
      let written = -Infinity;
      for (const { x, name } of markersOf()) {
        const at = scales.x?.getPixelForValue(x) ?? -1;
        if (at < left - 1 || at > right + 1) continue;
        for (let y = top - 12; y < bottom; y += 7) ctx.fillRect(at, y, 1, 4);
        if (at - written > ctx.measureText(name).width + 8) ctx.fillText(name, (written = at) - 4, top - 4);
      }
    },
  };
}

export function LineChart(props: Props): JSX.Element {
  const [canvas, chart, latest] = [
    useRef<HTMLCanvasElement>(null),
    useRef<Chart<'line'> | undefined>(undefined),
    useRef(props),
  ];
  latest.current = props;
  useEffect(() => {
    if (!canvas.current) return;
    const plugins = [markerLines(() => latest.current.markers)];
    const made = (chart.current = new Chart(canvas.current, {
      type: 'line',
      data: { datasets: [] },
      plugins,
    }));
    return () => made.destroy();
  }, []);
  useEffect(() => {
    const { series, xText, yText = (y) => y.toLocaleString('en'), xStep, onPick } = props;
    const shown = chart.current;
    if (!shown) return;
    const hidden = shown.data.datasets.filter((_, i) => !shown.isDatasetVisible(i)).map(({ label }) => label);
    const xs = series.flatMap(({ points }) => points.map(({ x }) => x));
    const margin = onPick ? xStep / 2 : 0;
    shown.data.datasets = series.map(({ name, points }, i) => {
      const colour = COLOURS[i % COLOURS.length];
      const look = {
        borderColor: colour,
        backgroundColor: colour,
        borderWidth: 2,
        pointRadius: onPick ? 4 : 0,
        clip: false as const,
      };
      return { label: name, data: points, hidden: hidden.includes(name), ...look };
    });
    shown.options = {
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: { top: 16 } },
      interaction: { mode: onPick ? 'nearest' : 'index', intersect: false },
      onClick: (_, [hit]) =>
        hit && onPick?.(hit.datasetIndex, series[hit.datasetIndex]?.points[hit.index]?.x ?? 0),
      scales: {
        x: {
          type: 'linear',
          min: Math.min(...xs) - margin,
          max: Math.max(...xs) + margin,
          grid: { display: false },
          afterBuildTicks: (axis) => {
            const first = Math.ceil(axis.min / xStep);
            axis.ticks = range(Math.floor(axis.max / xStep) + 1 - first).map((i) => ({
              value: (first + i) * xStep,
            }));
          },
          ticks: {
            color: INK,
            maxRotation: 0,
            callback: (x) => xText(Number(x)),
          },
        },
        y: {
          beginAtZero: true,
          grid: { color: RULE },
          ticks: {
            color: INK,
            maxTicksLimit: 5,
            ...(!onPick && { precision: 0 }),
            callback: (y) => yText(Number(y)),
          },
        },
      },
      plugins: {
        legend: {
          display: series.length > 1,
          position: 'bottom',
          labels: { color: INK, boxWidth: 10, boxHeight: 10 },
        },
        tooltip: {
          callbacks: {
            title: ([item]) => xText(item?.parsed.x ?? 0),
            label: ({ dataset, parsed }) => `${dataset.label}: ${yText(parsed.y ?? 0)}`,
          },
        },
      },
    };
    shown.update();
  });
  return (
    <div class="chart">
      <canvas ref={canvas} role="img" aria-label={props.label} />
    </div>
  );
}
