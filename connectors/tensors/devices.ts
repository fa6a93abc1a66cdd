export const DEVICES = ['auto', 'cuda', 'webgpu', 'cpu', 'wasm'] as const;
export type Device = (typeof DEVICES)[number];
