// Bundles the web page with its libraries, so that it needs no outside asset.
import { build } from 'esbuild';

await build({
  entryPoints: ['index.html', 'icon.svg', 'main.tsx', 'style.css'].map((name) => `src/app/web/page/${name}`),
  loader: { '.html': 'copy', '.svg': 'copy' },
  outdir: 'dist/page',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  logLevel: 'warning',
});
