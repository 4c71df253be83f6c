import { UsageError } from '../base/errors.js';

/** `--limits`, `--without` and `--toggle`. */
export interface DeviceRequest {
  readonly limits: 'adapter' | 'default';
  readonly without: readonly string[];
  readonly toggles: { readonly enabled: readonly string[]; readonly disabled: readonly string[] };
}

export const FULL_DEVICE: DeviceRequest = { limits: 'adapter', without: [], toggles: { enabled: [], disabled: [] } };

/** Asking for one of these brings the features that it lists. */
export const IMPLIED: Readonly<Record<string, readonly string[]>> = {
  'subgroup-size-control': ['subgroups'],
  'chromium-experimental-subgroup-matrix': ['subgroups'],
  'texture-formats-tier1': ['rg11b10ufloat-renderable'],
  'texture-formats-tier2': ['texture-formats-tier1', 'rg11b10ufloat-renderable'],
  'texture-compression-bc-sliced-3d': ['texture-compression-bc'],
  'texture-compression-astc-sliced-3d': ['texture-compression-astc'],
};
/** Leaving one of these out of an adapter that lacks it is no slip, so that one command serves many machines. */
const STANDARD = [
  ...Object.entries(IMPLIED).flat(2),
  'timestamp-query',
  'shader-f16',
  'float32-filterable',
  'float32-blendable',
  'bgra8unorm-storage',
  'clip-distances',
  'indirect-first-instance',
  'depth-clip-control',
  'depth32float-stencil8',
  'dual-source-blending',
  'primitive-index',
  'texture-compression-etc2',
  'texture-component-swizzle',
];

/** `offered` are the adapter's features, and `granted` the device's. */
export function checkWithout(without: readonly string[], offered: readonly string[], granted: readonly string[]): void {
  for (const feature of without) {
    if (granted.includes(feature))
      throw new UsageError(`--without ${feature}: this runtime gives every device that feature.`);
    if (offered.includes(feature) || STANDARD.includes(feature)) continue;
    throw new UsageError(
      `--without ${JSON.stringify(feature)} names no feature. This adapter has ${offered.toSorted().join(', ')}.`,
    );
  }
}
