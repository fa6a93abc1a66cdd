import { request as httpRequest, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { OwnerAddress } from './folder-lock.js';
import { LOOPBACK, OwnerReply, type OwnerRequest } from './owner-server.js';

/** Undefined if the owner is gone, or goes before it has answered. */
export async function askOwner(
  { port, token }: OwnerAddress,
  request: OwnerRequest,
  signal: AbortSignal,
): Promise<OwnerReply | undefined> {
  const body = JSON.stringify(request);
  const headers = { authorization: `Bearer ${token}` };
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      // An agent of its own, so that no proxy setting can send the token elsewhere.
      httpRequest({ host: LOOPBACK, port, method: 'POST', headers, agent: false, signal }, resolve)
        .on('error', reject)
        .end(body);
    });
    return OwnerReply.parse(await json(response));
  } catch {
    return undefined;
  }
}
