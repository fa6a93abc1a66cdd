import * as tf from '@tensorflow/tfjs-core';

/** It is optional, so its name is kept from the compiler. */
const DAWN_PACKAGE: string = 'webgpu';

interface Dawn {
  create(flags: string[]): GPU;
  globals: object;
}

export interface Adapter {
  name: string;
  /** Whether it is a program on the CPU, such as SwiftShader. */
  isSoftware: boolean;
  /** Makes it this process's tensor backend. */
  start(): Promise<void>;
}

/** Dawn crashes if this is collected before its adapters are. */
let gpu: GPU | undefined;

async function start(adapter: GPUAdapter): Promise<void> {
  const { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize } = adapter.limits;
  const device = await adapter.requestDevice({
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize },
  });
  // The core has no gradients of its own: the union package registers them.
  await import('@tensorflow/tfjs');
  const { DawnBackend } = await import('./dawn-backend.js');
  tf.removeBackend('webgpu');
  tf.registerBackend('webgpu', () => new DawnBackend(device, adapter.info));
  if (!(await tf.setBackend('webgpu'))) throw new Error('The WebGPU tensor backend failed to start');
  // Dawn's last poll for the device must have run before the backend takes its polls over.
  await new Promise(setImmediate);
}

/** The fastest WebGPU adapter, or why there is none. */
export async function findAdapter(): Promise<Adapter | string> {
  let dawn: Dawn;
  try {
    dawn = (await import(DAWN_PACKAGE)) as Dawn;
  } catch (error) {
    return `the webgpu package does not load (${(error as Error).message.split('\n')[0]})`;
  }
  gpu ??= dawn.create([]);
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return 'WebGPU finds no adapter';
  const { vendor, device, description, isFallbackAdapter } = adapter.info;
  return {
    name: `${device || vendor} (${description})`,
    isSoftware: isFallbackAdapter || /swiftshader|llvmpipe|basic.render/i.test(`${device} ${description}`),
    start() {
      // TensorFlow.js looks for a browser's globals.
      Object.assign(globalThis, dawn.globals);
      Object.assign((globalThis.navigator ??= {} as Navigator), { gpu });
      return start(adapter);
    },
  };
}
