/** In the order in which `auto` tries them. */
export const GPUS = ['cuda', 'webgpu'] as const;
export type Gpu = (typeof GPUS)[number];

export const DEVICES = ['auto', ...GPUS, 'cpu', 'wasm'] as const;
export type Device = (typeof DEVICES)[number];
