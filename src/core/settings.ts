export type StreamMode = 'queued' | 'sync' | 'packed';

/** The settings that a plugin may give defaults for. Each is the flag of the same name. */
export interface PluginSettings {
  readonly size?: number;
  readonly hot?: boolean;
  readonly seed?: number;
  readonly stream?: StreamMode;
  readonly minGpuMsPerBatch?: number;
  readonly minSecs?: number;
  readonly noiseTimeoutSecs?: number;
  readonly batchWindowSize?: number;
  readonly noiseTolerancePercent?: number;
  readonly timeout?: number;
}
