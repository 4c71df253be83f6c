import { DeviceVector, precompile, Workspace } from '@primbench/primitives';
import { repeatable } from './calls.js';

/** Long enough for the largest tiles. */
const LENGTH = 2 ** 21 + 1;

/** Compiles the kernels that a long call needs, and with them its stand-ins if the device has those. */
export async function compileCall(device, name, type) {
  const workspace = new Workspace();
  const { call, vectors } = repeatable(name, type, (own) => new DeviceVector(device, own, LENGTH), { workspace });
  await precompile((stream) => call(stream, LENGTH));
  for (const own of [...vectors, workspace]) own.destroy();
}
