/** Tells a process that ran out of memory from one that was killed. Neither lives to say so itself. */
export interface MemoryWatch {
  /** Until `stop` is called, notes under `name` whether this process's memory grows towards its limit. */
  start(name: string): Promise<{ stop(): void }>;
  /** Whether the last watch of that name saw it do so, and was never stopped. */
  ranOut(name: string): boolean;
}
