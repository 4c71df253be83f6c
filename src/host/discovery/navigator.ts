const NO_GPU =
  'There is no GPU while a plugin loads or registers, because the command does both too. Ask for a device in run().';

// Dawn aborts the process if it is garbage-collected.
let dawn: GPU | undefined;

/** The command's. A library looks for it as it loads, and Dawn is started only for one that goes on to ask. */
const standIn = {
  wgslLanguageFeatures: new Set<string>(),
  getPreferredCanvasFormat: () => 'bgra8unorm',
  async requestAdapter(options?: GPURequestAdapterOptions): Promise<GPUAdapter> {
    const { create, globals } = await import('webgpu');
    Object.assign(globalThis, globals);
    const adapter = await (dawn ??= create([])).requestAdapter(options).catch(() => null);
    if (!adapter) throw new Error(NO_GPU);
    return adapter;
  },
};

/** Defines `navigator.gpu` unless it is there. A plugin may still replace it, or all of `navigator`. */
export function defineNavigator(gpu: object = standIn): void {
  const navigator: object = Reflect.get(globalThis, 'navigator') ?? {
    userAgent: `Node.js/${parseInt(process.versions.node)}`,
  };
  if ('gpu' in navigator) return;
  Object.defineProperty(globalThis, 'navigator', {
    value: Object.assign(navigator, { gpu }),
    configurable: true,
    writable: true,
  });
}
