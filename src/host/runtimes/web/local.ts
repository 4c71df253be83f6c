import { hostname, totalmem } from 'node:os';
import { noAdapter } from '../../../base/errors.js';
import { type DeviceRequest, FULL_DEVICE } from '../../../protocol/device-request.js';
import { browserHost } from '../../../protocol/host-facts.js';
import { type Identity, identityOf, isSoftwareName, UNNAMED } from '../../../protocol/identity.js';
import type { Machine } from '../../../protocol/machine.js';
import { noMatch } from '../adapter-choice.js';
import { type WorkerEvents, WorkerLost } from '../connection.js';
import { withExactTimestamps } from '../node/dawn.js';
import { tryAdapter } from '../node/find-adapter.js';
import type { Environment } from '../node/launch.js';
import { type Runtime, START_TIMEOUT_SECS, type StartedWorker } from '../runtime.js';
import { findSensors } from '../sensors/index.js';
import { Bundle } from './bundle.js';
import { chrome } from './programs/chrome.js';
import { deno } from './programs/deno.js';
import { firefox } from './programs/firefox.js';
import { type Driver, locate, type Program } from './programs/program.js';
import { RunningProgram } from './programs/running.js';
import { Seat } from './seat.js';
import { LOOPBACK, Site } from './site.js';
import { indexOf, Visit } from './visit.js';

const PROGRAMS = { chrome, firefox, deno };

/** What a program offered instead, and why it had nothing. */
interface Refused {
  readonly connection?: undefined;
  readonly offered: readonly Identity[];
  readonly problem?: string;
}

type Opened = StartedWorker & Pick<Refused, 'offered'>;

/** A browser or Deno on this machine. Each worker is a new start of it, so that a hung GPU process goes too. */
export class LocalRuntime implements Runtime {
  readonly #bundle = new Bundle();
  readonly #program: Program;
  readonly #path: string;
  readonly #device: DeviceRequest;
  readonly #running = new Set<RunningProgram>();
  readonly #seenByDawn = new Map<string, Promise<{ names: readonly string[]; machine?: Machine }>>();

  constructor(
    name: keyof typeof PROGRAMS,
    path: string | undefined,
    private readonly dataDir: string,
    device = FULL_DEVICE,
  ) {
    this.#device = name === 'chrome' ? { ...device, toggles: withExactTimestamps(device.toggles) } : device;
    this.#program = PROGRAMS[name];
    this.#path = locate(this.#program, path);
  }

  readonly admit: Runtime['admit'] = (source, name) => this.#bundle.add(source, name);

  async start(choice?: string, signal?: AbortSignal): Promise<StartedWorker> {
    const refusals: Refused[] = [];
    const drivers = this.#program.drivers(this.dataDir);
    for (const driver of choice?.toLowerCase() === 'software' ? drivers.toReversed() : drivers) {
      const opened = await this.#open(driver, choice, signal);
      if (!opened.connection) refusals.push(opened);
      else if (choice !== undefined || !opened.machine.isSoftware) return opened;
      else return this.#unlessThereIsHardware(opened);
    }
    throw this.#explain(refusals, choice);
  }

  async adapters(): Promise<Machine[]> {
    const machines: Machine[] = [];
    const refusals: Refused[] = [];
    for (const driver of this.#program.drivers(this.dataDir)) {
      const open = async (choice?: string): Promise<readonly Identity[]> => {
        const opened = await this.#open(driver, choice);
        if (!opened.connection) refusals.push(opened);
        else if (!machines.some(({ name }) => name === opened.machine.name)) machines.push(opened.machine);
        await opened.connection?.close();
        return opened.offered;
      };
      for (const { name } of await open()) if (!machines.some((machine) => machine.name === name)) await open(name);
    }
    if (machines.length === 0) throw this.#explain(refusals);
    return machines;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running].map((running) => (running.kill(), running.ended)));
  }

  async #open(driver: Driver, choice: string | undefined, signal?: AbortSignal): Promise<Opened | Refused> {
    const visit = await this.#launch(driver, signal);
    const { connection } = visit;
    try {
      const { adapters, browser, problem } = await visit.survey(signal);
      const offered = await Promise.all(adapters.map((info) => this.#named(identityOf(info), driver.env ?? {})));
      const index = indexOf(offered, choice);
      const identity = offered[index];
      if (!identity) return (await connection.close(), { offered, problem });
      const host = { ...browserHost(browser), name: hostname(), memoryBytes: totalmem(), device: this.#device };
      const sensors = await findSensors(identity);
      const restart: StartedWorker['restart'] = async (stop) => {
        const again = await this.#open(driver, identity.name, stop);
        return again.connection && again;
      };
      return { connection, machine: await visit.adopt(index, identity, host, sensors, signal), offered, restart };
    } catch (error) {
      await connection.close();
      if (!(error instanceof WorkerLost)) throw error;
      return { offered: [], problem: `Opening the adapter failed. ${error.message}` };
    }
  }

  async #launch(driver: Driver, signal?: AbortSignal): Promise<Visit> {
    const { title } = this.#program;
    let worker: WorkerEvents | undefined;
    const seat = new Seat(
      (state) => state !== 'here' && worker?.lost(new WorkerLost(`The page crashed in ${title}.`, 'crash')),
    );
    const site = await Site.open(LOOPBACK, this.#bundle, seat);
    const running = new RunningProgram(
      this.#program,
      this.#path,
      site.urlAt(LOOPBACK.host),
      driver,
      this.#device.toggles,
    );
    this.#running.add(running);
    const kill = (): void => (running.kill(), site.close());
    void running.ended.then(() => (site.close(), this.#running.delete(running)));
    const failure = await running.outlast(seat.taken, START_TIMEOUT_SECS, signal).catch((error: unknown) => {
      kill();
      throw error;
    });
    if (failure !== undefined) {
      kill();
      throw noAdapter(`${this.#path} did not start as ${title}. ${failure}`);
    }
    return new Visit(seat, this.#bundle, (events) => {
      worker = events;
      void running.ended.then((how) => events.lost(new WorkerLost(`${title} ${how}.`, 'crash')));
      return { send: seat.launch(events).send, kill, ended: running.ended };
    });
  }

  /** Firefox tells nothing of an adapter. Where Dawn sees only one of its kind on this machine, it is that one. */
  async #named(identity: Identity, env: Environment): Promise<Identity> {
    if (identity.name !== UNNAMED) return identity;
    const { machine, names } = await this.#askDawn(env, identity.isSoftware ? 'software' : 'hardware');
    const alike = names.filter((name) => isSoftwareName(name) === identity.isSoftware);
    if (!machine || alike.length > 1)
      return { ...identity, name: identity.isSoftware ? 'unnamed software adapter' : UNNAMED };
    const { name, vendor, architecture, driver, isSoftware } = machine;
    return { name, vendor, architecture, driver, isSoftware };
  }

  #askDawn(env: Environment, kind: string): Promise<{ names: readonly string[]; machine?: Machine }> {
    const key = JSON.stringify([env, kind]);
    const asked =
      this.#seenByDawn.get(key) ??
      tryAdapter(env, kind).then(
        async (found) => (await found.connection?.close(), found),
        () => ({ names: [] }),
      );
    this.#seenByDawn.set(key, asked);
    return asked;
  }

  /** A browser that cannot use the GPU takes its software adapter without a word. */
  async #unlessThereIsHardware(opened: Opened): Promise<Opened> {
    const { machine } = await this.#askDawn({}, 'hardware');
    if (!machine) return opened;
    await opened.connection.close();
    throw noAdapter(
      `${this.#program.title} offers only the software adapter ${opened.machine.name}, though this machine has the ${machine.name}.`,
      `Update ${this.#program.title} or the GPU's driver. To measure on the CPU, pass --adapter software.`,
    );
  }

  #explain(refusals: readonly Refused[], choice?: string): Error {
    const names = [...new Set(refusals.flatMap(({ offered }) => offered.map(({ name }) => name)))];
    if (names.length > 0) return noAdapter(noMatch(choice, names));
    return noAdapter(
      `${this.#program.title} found no adapter. ${refusals.at(-1)?.problem ?? ''}`.trim(),
      'For a GPU, install its driver. For a software driver on Linux, which runs on the CPU: primbench setup',
    );
  }
}
