import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { getMimeType } from 'hono/utils/mime';
import { ZodError } from 'zod';
import { metricsOf } from '../../monitor/metrics.js';
import { Monitor } from '../../monitor/monitor.js';
import { OutageError, UsageError } from '../../core/ports/errors.js';
import type { Logger } from '../../core/ports/logger.js';
import { StaleViewError } from '../../graph/review/standing.js';
import { apiOf, type ApiPorts } from './api.js';
import { authorised, sameOrigin, type Access } from './guard.js';

const MAX_BODY_BYTES = 64 * 1024;

interface WebSettings extends Access {
  stallSeconds: number;
  /** The page's files, by name. */
  assets: ReadonlyMap<string, string>;
}

function failure(error: Error): [message: string, status: 400 | 500 | 503] {
  if (error instanceof ZodError)
    return [error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '), 400];
  if (error instanceof UsageError) return [error.message, 400];
  return [error.message, error instanceof OutageError ? 503 : 500];
}

export function webApp(ports: ApiPorts & { logger: Logger }, settings: WebSettings): Hono {
  const monitor = new Monitor(ports.log, ports.graph, settings.stallSeconds);
  const [app, api, own] = [new Hono(), new Map(Object.entries(apiOf(ports, monitor))), ["'self'"]];
  app.use(
    secureHeaders({
      strictTransportSecurity: false,
      contentSecurityPolicy: {
        defaultSrc: own,
        baseUri: ["'none'"],
        formAction: ["'none'"],
        frameAncestors: ["'none'"],
      },
    }),
    sameOrigin(settings),
    async (c, next) => {
      c.header('cache-control', 'no-store');
      await next();
    },
  );
  for (const [name, text] of settings.assets)
    app.get(name === 'index.html' ? '/' : `/${name}`, (c) =>
      c.body(text, 200, { 'content-type': getMimeType(name) ?? 'text/plain' }),
    );

  app.use(authorised(settings));
  app.get('/health', async (c) => {
    const health = await monitor
      .health()
      .catch((error: Error) => ({ healthy: false, problems: [error.message], workers: [], silent: [] }));
    return c.json(health, health.healthy ? 200 : 503);
  });
  app.get('/metrics', async (c) => {
    const registry = await metricsOf(monitor);
    return c.body(await registry.metrics(), 200, { 'content-type': registry.contentType });
  });
  const onError = (): never => {
    throw new UsageError(`A request may have at most ${MAX_BODY_BYTES / 1024} KiB`);
  };
  app.post('/api/:call', bodyLimit({ maxSize: MAX_BODY_BYTES, onError }), async (c) => {
    const call = api.get(c.req.param('call'));
    if (!call) return c.notFound();
    // No form of another site can send this type.
    const isJson = c.req.header('content-type')?.startsWith('application/json');
    const given: unknown = isJson ? await c.req.json().catch(() => undefined) : undefined;
    if (given === undefined) throw new UsageError('The request must be JSON, sent as application/json');
    return c.json((await call.answer(call.input.parse(given) as never)) ?? null);
  });

  app.notFound((c) => c.json({ error: 'There is nothing at this address' }, 404));
  app.onError((error, c) => {
    if (error instanceof StaleViewError)
      return c.json({ error: error.message, standing: error.standing }, 409);
    const [message, status] = failure(error);
    if (status === 500) ports.logger.error(`${c.req.path}: ${message}`);
    return c.json({ error: message }, status);
  });
  return app;
}
