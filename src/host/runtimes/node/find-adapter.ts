import { noAdapter, type PrimbenchError } from '../../../base/errors.js';
import { checkWithout, type DeviceRequest, FULL_DEVICE } from '../../../protocol/device-request.js';
import type { Machine } from '../../../protocol/machine.js';
import { KINDS, namesMatching, noMatch } from '../adapter-choice.js';
import { Connection, WorkerLost } from '../connection.js';
import { START_TIMEOUT_SECS, type StartedWorker } from '../runtime.js';
import { withExactTimestamps } from './dawn.js';
import { softwareDriverEnvironment } from './drivers/environment.js';
import { type Environment, launchChild } from './launch.js';

export interface Opened extends StartedWorker {
  readonly names: readonly string[];
}

/** What a driver offered instead, and what it said. */
export interface Refused {
  readonly connection?: undefined;
  readonly names: readonly string[];
  readonly output: readonly string[];
}

/** A private driver hides the hardware, so the environment as it is comes first. */
export function environments(dataDir: string): Environment[] {
  const software = softwareDriverEnvironment(dataDir);
  return software ? [{}, software] : [{}];
}

/** Starts a worker with these added variables, and has it open an adapter. */
export async function tryAdapter(
  env: Environment,
  choice?: string,
  signal?: AbortSignal,
  device = FULL_DEVICE,
): Promise<Opened | Refused> {
  const output: string[] = [];
  const connection = new Connection(
    (events) => launchChild(env, events),
    (line) => output.push(line),
  );
  const opening = await connection
    .call(
      'open',
      { choice, device: { ...device, toggles: withExactTimestamps(device.toggles) } },
      { timeoutSecs: START_TIMEOUT_SECS, signal },
    )
    .catch((error) => {
      if (!(error instanceof WorkerLost)) throw error;
      output.push(`Opening the adapter failed. ${error.message}`);
      return { names: [], machine: undefined, loadError: undefined };
    });
  const restart: StartedWorker['restart'] = async (stop) => {
    const again = await tryAdapter(env, choice, stop, device);
    return again.connection && again;
  };
  if (opening.machine) {
    const { machine, names, offeredFeatures } = opening;
    await connection.closeUnless(() => checkWithout(device.without, offeredFeatures, machine.features));
    return { connection, machine, names, restart };
  }
  await connection.close();
  if (opening.loadError === undefined) return { names: opening.names, output };
  throw noAdapter(
    'The webgpu package did not load. It needs Linux with glibc 2.34 or later, macOS 26 or later, or Windows with ' +
      `Microsoft's Visual C++ Redistributable.\n${opening.loadError}`,
  );
}

export async function findAdapter(
  dataDir: string,
  choice?: string,
  signal?: AbortSignal,
  device?: DeviceRequest,
): Promise<Opened> {
  const refusals: Refused[] = [];
  for (const env of environments(dataDir)) {
    const result = await tryAdapter(env, choice, signal, device);
    if (result.connection) return result;
    refusals.push(result);
  }
  throw explainRefusals(refusals, choice);
}

/** The cause, as far as the drivers told it, and the cure. */
function explainRefusals(refusals: readonly Refused[], choice?: string): PrimbenchError {
  const names = [...new Set(refusals.flatMap((refusal) => refusal.names))];
  const said = [...new Set(refusals.flatMap(({ output }) => output).map((line) => line.trim()))]
    .filter((line) => line !== '' && !/^(at |- While)/.test(line))
    .slice(0, 8);
  const hardware =
    process.platform === 'linux'
      ? 'For a GPU, install its Vulkan driver and the loader (on Debian: libvulkan1, and libegl1 for NVIDIA).'
      : 'For a GPU, update its driver.';
  const software = 'For a software driver on Linux, which runs on the CPU: primbench setup';
  const [hidden] = choice && !KINDS.includes(choice.toLowerCase()) ? namesMatching(names, choice) : [];
  const other = hidden && names.find((name) => name !== hidden && name.includes(hidden));
  if (other) {
    const cure = "Hide the other from the driver, on Linux with Vulkan's VK_LOADER_DEVICE_ID_FILTER.";
    return noAdapter(`Dawn grants the ${other} when it is asked for the ${hidden}. ${cure}`);
  }
  const lines =
    names.length > 0 ? [noMatch(choice, names)] : ['WebGPU found no adapter.', ...said.map((line) => `  ${line}`)];
  if (names.length === 0 || choice?.toLowerCase() === 'hardware') lines.push(hardware);
  if (names.length === 0) lines.push(software);
  else if (choice?.toLowerCase() === 'software') lines.push(`${software} --force`);
  return noAdapter(...lines);
}

/** Every adapter, each opened in a worker of its own. The one that a run would take comes first. */
export async function allAdapters(dataDir: string, device?: DeviceRequest): Promise<Machine[]> {
  const machines: Machine[] = [];
  const refusals: Refused[] = [];
  for (const env of environments(dataDir)) {
    const open = async (choice?: string): Promise<readonly string[]> => {
      const result = await tryAdapter(env, choice, undefined, device);
      if (!result.connection) refusals.push(result);
      else if (!machines.some(({ name }) => name === result.machine.name)) machines.push(result.machine);
      await result.connection?.close();
      return result.names;
    };
    for (const name of await open()) if (!machines.some((machine) => machine.name === name)) await open(name);
  }
  if (machines.length === 0) throw explainRefusals(refusals);
  return machines;
}
