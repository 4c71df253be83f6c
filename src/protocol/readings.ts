import { sleep } from '../base/sleep.js';
import { type Sensors, THROTTLE_CAUSES, type ThrottleCause } from './sensors.js';

// A page has no sensors, so the command reads them and passes on what they say.

const READING_PERIOD_MS = 100;

export interface Reading {
  readonly celsius?: number;
  /** Since the reading before. */
  readonly causes: readonly ThrottleCause[];
}

/** Sensors as plain data. */
export interface SensorFacts extends Pick<Sensors, 'pciBusId' | 'memoryBytes'> {
  readonly thermometer?: {
    readonly name: string;
    readonly version: string;
    readonly type: string;
    readonly celsius?: number;
  };
  readonly reportsThrottling: boolean;
}

export function factsOf({ pciBusId, memoryBytes, thermometer, throttleLog }: Sensors): SensorFacts {
  const { name = '', version = '', type = '' } = thermometer ?? {};
  return {
    pciBusId,
    memoryBytes,
    reportsThrottling: throttleLog !== undefined,
    thermometer: thermometer && { name, version, type, celsius: thermometer.read() },
  };
}

/** The command's side. It gives the way to stop, which closes the sensors. */
export function sendReadings({ thermometer, throttleLog }: Sensors, send: (reading: Reading) => void): () => void {
  if (!thermometer) return () => {};
  let last = performance.now();
  const timer = setInterval(() => {
    send({ celsius: thermometer.read(), causes: throttleLog?.causesSince(last) ?? [] });
    last = performance.now();
  }, READING_PERIOD_MS);
  return () => (clearInterval(timer), thermometer.close?.());
}

/** The worker's side. */
export class RelayedSensors {
  #celsius: number | undefined;
  #readAt = 0;
  readonly #seenAt = { power: -Infinity, heat: -Infinity };

  take({ celsius, causes }: Reading): void {
    [this.#celsius, this.#readAt] = [celsius, performance.now()];
    for (const cause of causes) this.#seenAt[cause] = this.#readAt;
  }

  as({ pciBusId, memoryBytes, thermometer, reportsThrottling }: SensorFacts): Sensors {
    this.#celsius ??= thermometer?.celsius;
    const throttleLog: Sensors['throttleLog'] = {
      causesSince: (time) => THROTTLE_CAUSES.filter((cause) => this.#seenAt[cause] >= time),
      // The driver's report takes one period to be made, and another to be passed on.
      catchUp: async (time) => {
        while (this.#readAt < time + READING_PERIOD_MS && performance.now() < time + 5 * READING_PERIOD_MS)
          await sleep(5);
      },
    };
    return {
      pciBusId,
      memoryBytes,
      thermometer: thermometer && { ...thermometer, read: () => this.#celsius },
      throttleLog: reportsThrottling ? throttleLog : undefined,
    };
  }
}
