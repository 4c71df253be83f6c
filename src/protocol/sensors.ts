export interface Thermometer {
  readonly name: string;
  readonly version: string;
  readonly type: string;
  /** Degrees Celsius, at once. Undefined if the sensor has stopped answering. */
  read(): number | undefined;
  close?(): void;
}

export const THROTTLE_CAUSES = ['power', 'heat'] as const;
export type ThrottleCause = (typeof THROTTLE_CAUSES)[number];

/** When the driver held the GPU back, from the thermometer's first reading on. Times are `performance.now()`. */
export interface ThrottleLog {
  causesSince(time: number): ThrottleCause[];
  /** Waits briefly for a report that is newer than this. */
  catchUp(time: number): Promise<void>;
}

/** What the system knows about a GPU, and WebGPU does not. Any part may be missing. */
export interface Sensors {
  readonly pciBusId?: string;
  readonly memoryBytes?: number;
  readonly thermometer?: Thermometer;
  readonly throttleLog?: ThrottleLog;
}
