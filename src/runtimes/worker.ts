import type { Benchmark } from '../api/benchmark.js';
import { sleep } from '../base/sleep.js';
import type { Ending } from '../measure/ending.js';
import type { Progress } from '../measure/loop.js';
import type { Session } from '../measure/session.js';
import type { Specialization } from '../plan/specialization.js';
import type { PluginFailure } from '../plan/plan.js';
import type { Answer, Message, Methods, Openers, Request, RequestOf } from './protocol.js';

/** The rows that plugins have registered in a worker. */
export interface Registered {
  readonly specializations: readonly Specialization[];
  readonly failures: readonly PluginFailure[];
}

/** What a worker needs of the runtime that it is in. */
export interface WorkerHost {
  send(message: Message): void;
  /** One of them ends by handing a session to `use`. */
  openers(use: (session: Session) => void): Partial<Openers>;
  plan(request: RequestOf<'plan'>): Promise<Registered>;
  /** Called often, where nothing is being timed. */
  idle?(): void;
}

const PROGRESS_INTERVAL_MS = 100;
const NOT_REGISTERED =
  'The worker did not find this id. A plugin registers in two processes, so register() and meta() must give the same ' +
  'in both: no random numbers, clock or process id.';

/** The worker's side of the protocol, in any runtime. It gives the function that takes each request. */
export function serve(host: WorkerHost): (request: Request) => Promise<void> {
  let session: Session;
  let benchmarks = new Map<string, Benchmark>();
  let failures: readonly PluginFailure[] = [];
  let lastReport = 0;

  const onProgress = (progress: Progress): void => {
    host.idle?.();
    if (performance.now() - lastReport < PROGRESS_INTERVAL_MS) return;
    lastReport = performance.now();
    host.send({ type: 'progress', progress });
  };
  const answer = (ending: Ending): Answer => {
    host.idle?.();
    return { ending, isTainted: session.isTainted };
  };

  const methods: Partial<Methods> = {
    ...host.openers((opened) => (session = opened)),

    async plan({ sources, selection }) {
      // The command has shown that the selection is sound. If it is not so here, each row says why it is missing.
      const plan = await host.plan({ sources, selection: { ...selection, shard: undefined } }).catch(() => undefined);
      benchmarks = new Map(plan?.specializations.map(({ id, benchmark }) => [id, benchmark]));
      failures = plan?.failures ?? [];
    },

    async measure({ id, plugin, settings, ...options }) {
      const benchmark = benchmarks.get(id);
      if (!benchmark) {
        const failure = failures.find(({ name }) => name === plugin);
        const reason = failure
          ? `Its plugin failed in ${session.machine.host.runtime.name}: ${failure.reason}`
          : NOT_REGISTERED;
        return answer({ status: 'failed', cause: 'misuse', reason });
      }
      const ending = await session.measure({ id, benchmark }, settings, { ...options, onProgress });
      // A promise that the row left rejected is reported in this turn, and so is blamed on the right row.
      await sleep(0);
      return answer(ending);
    },

    copyCeiling: async () => answer(await session.copyCeiling()),
  };
  return async ({ method, argument }) =>
    host.send({ type: 'reply', value: await methods[method]?.(argument as never) });
}
