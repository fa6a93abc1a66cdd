import type { StylesheetJson } from 'cytoscape';

/** A canvas knows no CSS variables, so the page's colours are worked out on `element`. */
export function lookOf(element: HTMLElement): StylesheetJson {
  const colour = (name: string): string => {
    element.style.color = `var(--${name})`;
    return getComputedStyle(element).color;
  };
  const [ink, quiet, accent, panel] = [colour('ink'), colour('quiet'), colour('accent'), colour('panel')];
  const [warn, bad] = [colour('warn'), colour('bad')];
  const words = {
    label: 'data(label)',
    'font-family': getComputedStyle(element).fontFamily,
    'text-wrap': 'wrap',
    'text-background-color': panel,
    'text-background-opacity': 0.85,
    'text-background-padding': '2px',
    'text-events': 'yes',
  } as const;
  const line = (colour: string): object => ({
    'line-color': colour,
    'target-arrow-color': colour,
    color: colour,
  });
  return [
    {
      selector: 'node',
      style: {
        ...words,
        ...{ width: 16, height: 16, 'background-color': panel, 'border-width': 3, 'border-color': accent },
        ...{
          color: ink,
          'font-size': 14,
          'text-valign': 'bottom',
          'text-margin-y': 6,
          'text-max-width': '150px',
        },
      },
    },
    {
      selector: '.centre',
      style: { width: 24, height: 24, 'background-color': accent, 'font-weight': 'bold' },
    },
    {
      selector: '.literal',
      style: { shape: 'round-rectangle', width: 12, height: 12, 'background-color': warn, 'border-width': 0 },
    },
    {
      selector: 'edge',
      style: {
        ...words,
        ...line(quiet),
        ...{ width: 1.5, 'line-opacity': 0.55, 'font-size': 12, 'text-rotation': 'autorotate' },
        ...{ 'curve-style': 'bezier', 'control-point-step-size': 64, 'target-arrow-shape': 'triangle' },
      },
    },
    { selector: '.qualifier', style: { 'line-style': 'dotted' } },
    { selector: 'edge.retracted', style: { 'line-style': 'dashed' } },
    { selector: 'edge.chosen', style: { ...line(accent), width: 3, 'line-opacity': 1 } },
    { selector: 'edge.rejected', style: { ...line(bad), 'line-style': 'dashed' } },
  ];
}
