import type { Benchmark } from '../api/benchmark.js';
import { sleep } from '../base/sleep.js';
import type { Ending } from '../measure/ending.js';
import type { Progress } from '../measure/loop.js';
import type { Session } from '../measure/session.js';
import type { Plan } from '../plan/plan.js';
import type { Answer, Message, Methods, Refusal, Request, RequestOf } from './protocol.js';

/** What a worker needs of the runtime that it is in. */
export interface WorkerHost {
  send(message: Message): void;
  /** `names` are all the adapters that its driver offers. */
  open(adapter: string | undefined): Promise<{ session: Session; names: readonly string[] } | Refusal>;
  plan(request: RequestOf<'plan'>): Promise<Plan>;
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

  const methods: Methods = {
    async open(adapter) {
      const opened = await host.open(adapter);
      if (!('session' in opened)) return opened;
      session = opened.session;
      return { machine: session.machine, names: opened.names };
    },

    async plan({ sources, selection }) {
      // The command has shown that the selection is sound. If it is not so here, each row says why it is missing.
      const plan = await host.plan({ sources, selection: { ...selection, shard: undefined } }).catch(() => undefined);
      benchmarks = new Map(plan?.specializations.map(({ id, benchmark }) => [id, benchmark]));
    },

    async measure({ id, settings, ...options }) {
      const benchmark = benchmarks.get(id);
      if (!benchmark) return answer({ status: 'failed', cause: 'misuse', reason: NOT_REGISTERED });
      const ending = await session.measure({ id, benchmark }, settings, { ...options, onProgress });
      // A promise that the row left rejected is reported in this turn, and so is blamed on the right row.
      await sleep(0);
      return answer(ending);
    },

    copyCeiling: async () => answer(await session.copyCeiling()),
  };
  return async ({ method, argument }) => host.send({ type: 'reply', value: await methods[method](argument as never) });
}
