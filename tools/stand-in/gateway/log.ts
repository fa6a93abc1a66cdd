const RECENT_CALLS = 1_000;

export type Service = 'wiki' | 'wikidata' | 'events';

export interface Call {
  service: Service;
  action: string;
  url: string;
  params: Record<string, string>;
  headers: Record<string, string>;
  time: number;
}

/** What the client did. */
export class RequestLog {
  readonly violations: { rule: string; service: Service; detail: string; time: number }[] = [];
  /** Counts by service and action, such as `requests.wikidata.wbgetentities`. Refused requests count too. */
  readonly requests: Record<Service, Record<string, number>> = { wiki: {}, wikidata: {}, events: {} };
  readonly recent: Call[] = [];
  total = 0;

  request(call: Call): void {
    this.total++;
    this.requests[call.service][call.action] = (this.requests[call.service][call.action] ?? 0) + 1;
    if (this.recent.push(call) > RECENT_CALLS) this.recent.shift();
  }

  violation(rule: string, service: Service, detail: string): void {
    this.violations.push({ rule, service, detail, time: Date.now() });
  }
}
