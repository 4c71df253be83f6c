import { MiB } from '../base/units.js';

/** Past these a capture is refused. The schema has the limits of its lists. */
export const LIMITS = {
  jsonBytes: 256 * MiB,
  dataBytes: 64 * 1024 * MiB,
  shaderBytes: 16 * MiB,
  allShaderBytes: 128 * MiB,
  shaderFiles: 10_000,
  /** A bundle's count each time that it is executed. */
  commands: 10_000_000,
};
