import { requestFullDevice } from '../../src/measure/machine.js';
import { startDawn } from '../../src/runtimes/node/dawn.js';

let shared: Promise<GPUDevice> | undefined;

/** A new device with all features and limits, on the driver that the environment chooses. */
export async function freshDevice(): Promise<GPUDevice> {
  const gpu = await startDawn();
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('No WebGPU adapter. Run the tests with "npm test", which sets one up.');
  return requestFullDevice(adapter);
}

/** One device for all tests of a file. */
export function testDevice(): Promise<GPUDevice> {
  return (shared ??= freshDevice());
}
