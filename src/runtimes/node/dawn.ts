export const DISABLED_TOGGLES = ['timestamp_quantization'];

// Dawn aborts the process if one of these is garbage-collected.
const instances: GPU[] = [];

/** Starts Dawn, with exact timestamps. `adapterName` is a name as Dawn lists it. */
export async function startDawn(adapterName?: string): Promise<GPU> {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  const gpu = create([
    `disable-dawn-features=${DISABLED_TOGGLES.join()}`,
    ...(adapterName === undefined ? [] : [`adapter=${adapterName}`]),
  ]);
  instances.push(gpu);
  return gpu;
}
