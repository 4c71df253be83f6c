import { sleep } from '../../base/sleep.js';
import type { Settings } from '../../plan/settings.js';

export interface Thermostat {
  read(): number | undefined;
  /** Keeps the GPU busy for a moment. */
  heat(): Promise<void>;
}

/** Waits until the GPU is within the temperatures that were asked for. */
export async function holdTemperature(thermostat: Thermostat, settings: Settings): Promise<void> {
  const { minGpuTemp, maxGpuTemp, maxWarmingSecs, maxCoolingSecs } = settings;
  const until = async (
    isReached: (celsius: number) => boolean,
    step: () => Promise<unknown>,
    secs: number,
    advice: string,
  ): Promise<void> => {
    const end = performance.now() + secs * 1000;
    for (let celsius = thermostat.read(); celsius !== undefined && !isReached(celsius); celsius = thermostat.read()) {
      if (performance.now() > end) throw new Error(`The GPU was still at ${celsius} °C after ${secs} s. ${advice}`);
      await step();
    }
  };
  const warming = `Lower --min-gpu-temp (${minGpuTemp}), or raise --max-warming-secs.`;
  const cooling = `Raise --max-gpu-temp (${maxGpuTemp}) or --max-cooling-secs.`;
  await until((celsius) => celsius >= minGpuTemp, thermostat.heat, maxWarmingSecs, warming);
  await until(
    (celsius) => celsius <= maxGpuTemp,
    () => sleep(100),
    maxCoolingSecs,
    cooling,
  );
}
