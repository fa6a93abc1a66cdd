import cytoscape, { type Core, type ElementDefinition, type NodeCollection } from 'cytoscape';
import fcose from 'cytoscape-fcose';

cytoscape.use(fcose);

const [PADDING, EDGE_LENGTH, MOST_FITTED_ZOOM] = [20, 120, 1.1];

export function fit(view: Core): void {
  view.fit(undefined, PADDING);
  if (view.zoom() > MOST_FITTED_ZOOM) view.zoom(MOST_FITTED_ZOOM).center();
}

/** A screen is wider than it is high, and so are names. */
function widen(nodes: NodeCollection): void {
  const { w, h } = nodes.boundingBox({ includeLabels: false });
  nodes.positions((node) => {
    const { x, y } = node.position();
    return w < h ? { x: 1.25 * y, y: 0.8 * x } : { x: 1.25 * x, y: 0.8 * y };
  });
}

/** Starts each new node beyond its neighbour, on the side that faces away from the rest. */
function seed(added: NodeCollection, placed: NodeCollection): void {
  const { x1, y1, w, h } = placed.boundingBox({ includeLabels: false });
  added.forEach((node, i) => {
    const [anchor] = node.neighborhood().intersection(placed).nodes();
    const { x, y } = anchor?.position() ?? { x: x1 + w, y: y1 };
    const angle = Math.atan2(y - y1 - h / 2, x - x1 - w / 2) + 1.2 * Math.sin(2.4 * i);
    node.position({ x: x + EDGE_LENGTH * Math.cos(angle), y: y + EDGE_LENGTH * Math.sin(angle) });
  });
}

/** Makes `view` show these elements. The nodes that it has already stay where they are. */
export function arrange(view: Core, elements: ElementDefinition[]): void {
  const wanted = new Set(elements.map(({ data }) => data.id));
  view
    .elements()
    .filter((element) => !wanted.has(element.id()))
    .remove();
  const placed = view.nodes().map((node) => ({ nodeId: node.id(), position: { ...node.position() } }));
  for (const { data, classes } of elements)
    view
      .getElementById(data.id!)
      .data(data)
      .classes(classes ?? '');
  const added = view.add(elements.filter(({ data }) => view.getElementById(data.id!).empty())).nodes();
  if (added.empty()) return;
  // Where only the middle is left, as on another page of facts, the whole is laid out anew.
  const isAnew = placed.length <= 1;
  if (!isAnew) seed(added, view.nodes().difference(added));
  const layout: fcose.FcoseLayoutOptions = {
    name: 'fcose',
    quality: 'proof',
    animate: false,
    fit: false,
    nodeDimensionsIncludeLabels: true,
    idealEdgeLength: EDGE_LENGTH,
    nodeRepulsion: 40_000,
    ...(!isAnew && { randomize: false, fixedNodeConstraint: placed }),
  };
  view.layout(layout).run();
  if (isAnew) widen(view.nodes());
  // fCoSE fixes the middle of a node and its label, which shifts the node.
  else for (const { nodeId, position } of placed) view.getElementById(nodeId).position(position);
  fit(view);
}
