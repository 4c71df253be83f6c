import { checkWithout } from '../../../protocol/device-request.js';
import type { Ending } from '../../../protocol/ending.js';
import type { HostFacts } from '../../../protocol/host-facts.js';
import type { Identity } from '../../../protocol/identity.js';
import { type Machine, machineOf } from '../../../protocol/machine.js';
import type { Message, Request, RequestOf, Survey } from '../../../protocol/messages.js';
import { factsOf, sendReadings } from '../../../protocol/readings.js';
import type { Sensors } from '../../../protocol/sensors.js';
import { KINDS, namesMatching } from '../adapter-choice.js';
import { Connection, type Launch } from '../connection.js';
import { START_TIMEOUT_SECS } from '../runtime.js';
import type { Bundle } from './bundle.js';
import type { Seat } from './seat.js';

/** The adapter that `--adapter` chooses. Without it, any hardware wins over software. */
export function indexOf(adapters: readonly Identity[], choice?: string): number {
  const wanted = choice?.toLowerCase() ?? 'hardware';
  if (!KINDS.includes(wanted)) {
    const matching = namesMatching(
      adapters.map(({ name }) => name),
      wanted,
    );
    return adapters.findIndex(({ name }) => matching.includes(name));
  }
  const index = adapters.findIndex(({ isSoftware }) => isSoftware === (wanted === 'software'));
  return index < 0 && choice === undefined && adapters.length > 0 ? 0 : index;
}

/** One worker in a visitor, from the survey of its adapters to the one that it takes. */
export class Visit {
  readonly connection: Connection;
  #stopReadings = (): void => {};

  /** `launch` starts the worker through the seat. */
  constructor(
    private readonly seat: Seat,
    private readonly bundle: Bundle,
    launch: Launch,
  ) {
    this.connection = new Connection(
      (events) => {
        const worker = launch({
          ...events,
          message: (message) => events.message(this.#located(message)),
          output: (line) => events.output(bundle.locate(line)),
        });
        return {
          send: (request) => worker.send(this.#bundled(request)),
          kill: () => (this.#stopReadings(), worker.kill()),
          ended: worker.ended,
        };
      },
      () => {},
    );
  }

  survey(signal?: AbortSignal): Promise<Survey> {
    return this.connection.call('survey', undefined, { timeoutSecs: START_TIMEOUT_SECS, signal });
  }

  async adopt(
    index: number,
    identity: Identity,
    host: HostFacts,
    sensors: Sensors,
    signal?: AbortSignal,
  ): Promise<Machine> {
    const adoption = { index, identity, host, sensors: factsOf(sensors) };
    this.#stopReadings = sendReadings(sensors, (reading) => this.seat.order({ type: 'reading', reading }));
    if (this.connection.loss) this.#stopReadings();
    const facts = await this.connection.call('adopt', adoption, { timeoutSecs: START_TIMEOUT_SECS, signal });
    await this.connection.closeUnless(() => checkWithout(host.device.without, facts.offeredFeatures, facts.features));
    return machineOf(identity, facts, sensors, host);
  }

  #bundled(request: Request): Request {
    if (request.method !== 'plan') return request;
    const plan = request.argument as RequestOf<'plan'>;
    return { ...request, argument: { ...plan, sources: this.bundle.served(plan.sources) } };
  }

  #located(message: Message): Message {
    if (message.type === 'fault') return { ...message, reason: this.bundle.locate(message.reason) };
    if (message.type !== 'reply' || !message.value) return message;
    // Of all replies, only an ending has a reason.
    const located = (ending: Ending | null): Ending | null =>
      ending && 'reason' in ending ? { ...ending, reason: this.bundle.locate(ending.reason) } : ending;
    const { value } = message;
    return { type: 'reply', value: Array.isArray(value) ? value.map(located) : located(value as Ending) };
  }
}
