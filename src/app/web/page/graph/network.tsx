import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Failure } from '../parts.js';
import type { Canvas, NetworkProps } from './canvas.js';

/** Loads the drawing when it is first shown, since Cytoscape.js is larger than the rest of the page. */
export function Network(props: NetworkProps): JSX.Element {
  const [loaded, setLoaded] = useState<{ Canvas: typeof Canvas } | 'failed'>();
  useEffect(() => void import('./canvas.js').then(setLoaded, () => setLoaded('failed')), []);
  if (loaded === 'failed')
    return <Failure message="The graph view could not be loaded" again={() => location.reload()} />;
  return loaded ? <loaded.Canvas {...props} /> : <div class="network" aria-busy="true" />;
}
