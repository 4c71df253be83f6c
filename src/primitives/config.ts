/** Kernel parameters by label, as `primbench tune` finds them. What is left out keeps its default. */
export type Config = Readonly<Record<string, number>>;

/** Has the shape of a benchmark's `tuning`. */
export interface ConfigSpace {
  readonly ranges: string | Readonly<Record<string, readonly number[]>>;
  allow(config: Config, limits?: GPUSupportedLimits): boolean;
}

export function withDefaults<Full extends Config>(algorithm: string, defaults: Full, config: Config = {}): Full {
  for (const [label, value] of Object.entries(config)) {
    if (!Object.hasOwn(defaults, label)) {
      throw new RangeError(`${algorithm} has no parameter "${label}". It has ${Object.keys(defaults).join(', ')}.`);
    }
    if (!Number.isInteger(value) || value < 0) {
      throw new RangeError(`The parameter "${label}" of ${algorithm} is a whole number from 0 up, not ${value}.`);
    }
  }
  return { ...defaults, ...config };
}

/** Whether the device is an H100 or an H200, for which there are tuned tables. */
export function isHopper(device: GPUDevice): boolean {
  return /\bnvidia-g?h[12]00\b/.test(device.adapterInfo.device);
}

export function mostThreads(limits: GPUSupportedLimits): number {
  return Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX);
}

/** `problem` says why a config cannot run, if it cannot. */
export function checkConfig(algorithm: string, config: Config, problem: string | undefined): void {
  if (problem) throw new RangeError(`${algorithm} cannot run with ${JSON.stringify(config)}: ${problem}.`);
}
