// The worker: the only process that loads WebGPU. Its argument is the parent's process id.
import { Worker } from 'node:worker_threads';
import type { Attempt } from '../core/attempt.js';
import type { Benchmark } from '../core/benchmark.js';
import type { Progress } from '../core/measure.js';
import { reasonOf } from '../core/reason.js';
import { Session } from '../core/session.js';
import { messageOf } from '../base/errors.js';
import { adapterNames, chooseAdapter } from './adapters.js';
import { collectGarbage } from './collect-garbage.js';
import { requestFullDevice } from './dawn.js';
import { killTree } from './kill.js';
import { loadPlan } from './load-plan.js';
import type { Answer, Message, Methods, Request } from './protocol.js';

const PROGRESS_INTERVAL_MS = 100;
const NOT_REGISTERED =
  'The worker did not find this id. A plugin registers in two processes, so register() and meta() must give the same ' +
  'in both: no random numbers, clock or process id.';

let session: Session;
let benchmarks = new Map<string, Benchmark>();
let lastReport = 0;

function send(message: Message): void {
  process.send?.(message, () => {});
}

function report(progress: Progress): void {
  collectGarbage();
  if (performance.now() - lastReport < PROGRESS_INTERVAL_MS) return;
  lastReport = performance.now();
  send({ type: 'progress', progress });
}

function answer(attempt: Attempt): Answer {
  collectGarbage();
  return { attempt, isTainted: session.isTainted };
}

const methods: Methods = {
  async open(choice) {
    let names: string[];
    try {
      names = await adapterNames();
    } catch (error) {
      return { names: [], loadError: messageOf(error) };
    }
    const found = await chooseAdapter(names, choice);
    if (!found) return { names };
    const device = await requestFullDevice(found.adapter);
    session = await Session.open(device, found.name);
    return { machine: session.machine, names };
  },

  async plan({ sources, selection }) {
    // The parent has shown that the selection is sound. If it is not so here, each row says why it is missing.
    const plan = await loadPlan(sources, { ...selection, shard: undefined }).catch(() => undefined);
    benchmarks = new Map(plan?.specializations.map(({ id, benchmark }) => [id, benchmark]));
  },

  async measure({ id, settings, params }) {
    const benchmark = benchmarks.get(id);
    if (!benchmark) return answer({ status: 'failed', cause: 'misuse', reason: NOT_REGISTERED });
    const attempt = await session.attempt(benchmark, settings, { params, report });
    // A promise that the row left rejected is reported in this turn, and so is blamed on the right row.
    await new Promise(setImmediate);
    return answer(attempt);
  },

  copyCeiling: async () => answer(await session.copyCeiling()),
};

new Worker(new URL('watchdog.js', import.meta.url), { workerData: Number(process.argv[2]), execArgv: [] }).unref();
process.on('disconnect', () => killTree(process.pid));
process.on('uncaughtException', (error) => send({ type: 'fault', reason: reasonOf(error) }));
process.on('message', async ({ method, argument }: Request) => {
  send({ type: 'reply', value: await methods[method](argument as never) });
});
