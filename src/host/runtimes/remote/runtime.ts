import { once } from 'node:events';
import { messageOf, noAdapter, UsageError } from '../../../base/errors.js';
import type { DeviceRequest } from '../../../protocol/device-request.js';
import type { Display } from '../../../protocol/display.js';
import { browserHost, type HostFacts } from '../../../protocol/host-facts.js';
import { type Identity, identityOf } from '../../../protocol/identity.js';
import type { Machine } from '../../../protocol/machine.js';
import type { Survey } from '../../../protocol/messages.js';
import { noMatch } from '../adapter-choice.js';
import { type WorkerEvents, WorkerLost } from '../connection.js';
import { stopOf } from '../display.js';
import type { Runtime, StartedWorker } from '../runtime.js';
import { Bundle } from '../web/bundle.js';
import type { Presence } from '../web/page-load.js';
import { Seat } from '../web/seat.js';
import { Site } from '../web/site.js';
import { indexOf, Visit } from '../web/visit.js';
import { addressOf, type ListenFlags, type RemoteAddress } from './address.js';
import { handover, invitation } from './invitation.js';

const NOTES: Readonly<Record<Presence, string>> = {
  here: 'The visitor is here.',
  hidden: 'The page is hidden. Measuring waits until it is in front again.',
  silent: 'The visitor is out of reach. Waiting for it; Ctrl-C ends the run and keeps its rows.',
  closed:
    'The page was closed or cut off. Open the link again on the same device; Ctrl-C ends the run and keeps its rows.',
};

function hostOf({ browser }: Survey, device: DeviceRequest): HostFacts {
  const host = browserHost(browser);
  return {
    ...host,
    device,
    name: 'remote',
    runtime: { name: 'remote', version: host.runtime.version, browser: host.runtime.name },
  };
}

/** Whichever browser opens the link. It stays for the whole job, and only its worker is replaced. */
export class RemoteRuntime implements Runtime {
  readonly #bundle = new Bundle();
  readonly #seat = new Seat((state) => this.#notice(state), {
    unfit: (problem) => this.note(`A browser opened the link, but cannot measure. ${problem}`),
    knock: (pass) => this.note(handover(this.#urls, pass)),
  });
  #site: Site | undefined;
  #worker: WorkerEvents | undefined;
  #presence: Presence | undefined;

  private constructor(
    private readonly address: RemoteAddress,
    private readonly device: DeviceRequest,
    private readonly note: (message: string) => void,
  ) {}

  static async listeningAs(
    flags: ListenFlags,
    device: DeviceRequest,
    note: (message: string) => void,
  ): Promise<RemoteRuntime> {
    return new RemoteRuntime(await addressOf(flags), device, note);
  }

  readonly admit: Runtime['admit'] = (source, name) => this.#bundle.add(source, name);
  readonly show = (display: Display): void => this.#seat.show(display);

  async start(choice?: string, signal?: AbortSignal): Promise<StartedWorker & { offered: readonly Identity[] }> {
    const began = performance.now();
    await this.#invite(signal);
    const waitedSecs = (performance.now() - began) / 1000;
    const opened = await this.#open(choice, signal);
    if (typeof opened === 'string') throw noAdapter(opened);
    return { ...opened, waitedSecs };
  }

  async adapters(): Promise<Machine[]> {
    const { machine, offered, connection } = await this.start();
    await connection.close();
    const machines = [machine];
    for (const { name } of offered.filter((other) => other.name !== machine.name)) {
      const other = await this.start(name);
      await other.connection.close();
      machines.push(other.machine);
    }
    return machines;
  }

  async close(error?: Error): Promise<void> {
    if (error) this.show(stopOf(error));
    await this.#seat.end();
    this.#site?.close();
  }

  get #urls(): string[] {
    return this.address.hosts.flatMap((host) => this.#site?.urlAt(host) ?? []);
  }

  async #invite(signal?: AbortSignal): Promise<void> {
    const { address } = this;
    if (!this.#site) {
      this.#site = await Site.open(address, this.#bundle, this.#seat).catch((error: unknown) => {
        throw new UsageError(
          `Cannot listen: ${messageOf(error)}. Give --listen an address of this machine, and a free port or none.`,
        );
      });
      this.note(invitation(address, this.#urls));
    }
    signal?.throwIfAborted();
    await Promise.race([this.#seat.taken, ...(signal ? [once(signal, 'abort')] : [])]);
    signal?.throwIfAborted();
  }

  /** It gives the reason if no adapter opens. */
  async #open(
    choice: string | undefined,
    signal?: AbortSignal,
  ): Promise<(StartedWorker & { offered: Identity[] }) | string> {
    const visit = new Visit(this.#seat, this.#bundle, (events) => this.#seat.launch((this.#worker = events)));
    this.#worker?.away(this.#presence !== 'here');
    const { connection } = visit;
    try {
      const survey = await visit.survey(signal);
      const offered = survey.adapters.map(identityOf);
      const index = indexOf(offered, choice);
      const identity = offered[index];
      if (!identity) {
        await connection.close();
        return offered.length > 0
          ? noMatch(
              choice,
              offered.map(({ name }) => name),
            )
          : `The visitor found no adapter. ${survey.problem ?? ''}`;
      }
      this.show({ part: 'adapter', name: identity.name, isSoftware: identity.isSoftware });
      const restart: StartedWorker['restart'] = async (stop) => {
        const again = await this.#open(identity.name, stop);
        return typeof again === 'string' ? undefined : again;
      };
      return {
        connection,
        machine: await visit.adopt(index, identity, hostOf(survey, this.device), {}, signal),
        offered,
        restart,
      };
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      return error.kind === 'reload'
        ? this.#open(choice, signal)
        : `The visitor could not open its adapter. ${error.message}`;
    }
  }

  #notice(state: Presence): void {
    if (state !== this.#presence) this.note(NOTES[state]);
    this.#presence = state;
    this.#worker?.away(state !== 'here');
  }
}
