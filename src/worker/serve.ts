import { showStacks } from '../base/reason.js';
import { sleep } from '../base/sleep.js';
import type { Ending } from '../protocol/ending.js';
import type { Progress, RowTask } from '../protocol/measurer.js';
import {
  type Message,
  type Methods,
  type Openers,
  type Request,
  type RowRequest,
  traceIdOf,
} from '../protocol/messages.js';
import { mapBoth, type Round } from '../protocol/round.js';
import { Instance, type Loader } from './instance.js';
import type { Sides } from './outputs/compare-rows.js';
import { KEPT } from './row/row-pairs.js';
import type { Session } from './session.js';

/** What a worker needs of the runtime that it is in. */
export interface WorkerHost extends Loader {
  send(message: Message): void;
  /** One of them ends by handing a session to `use`. */
  openers(use: (session: Session) => void): Partial<Openers>;
  /** Called often, where nothing is being timed. */
  idle?(): void;
}

const PROGRESS_INTERVAL_MS = 100;
const NOT_REGISTERED =
  'The worker did not find this id. A plugin registers in two processes, so register() and meta() must give the same ' +
  'in both: no random numbers, clock or process id.';

/** The worker's side of the protocol, in any runtime. It gives the function that takes each request. */
export function serve(host: WorkerHost): (request: Request) => Promise<void> {
  // The command cuts them short, once it has put the author's files in the place of a bundle.
  showStacks();
  let session: Session;
  /** By whether they are BASE's. */
  const plans = new Map<boolean, Instance>();
  let lastReport = 0;

  const onProgress = (progress: Progress): void => {
    host.idle?.();
    if (performance.now() - lastReport < PROGRESS_INTERVAL_MS) return;
    lastReport = performance.now();
    host.send({ type: 'progress', progress });
  };
  const answer = async <T>(value: T): Promise<T> => {
    // A promise that a row left rejected is reported in this turn, and so is blamed on the right row.
    await sleep(0);
    host.idle?.();
    return value;
  };
  const instanceFor = async (entry: RowRequest, round: Round): Promise<Instance | undefined> => {
    const instance = plans.get(Boolean(entry.isBase));
    if (entry.loadsAnew) return instance?.another(entry.plugin);
    // A set-up that is kept must not have its modules' variables overwritten by later set-ups.
    const mayStay = entry.isBase && round.keepsBase && round.number < KEPT.rounds && !entry.settings.keepResources;
    return mayStay ? instance?.another(entry.plugin, `${round.number} ${entry.id}`) : instance;
  };
  const find = (
    entry: RowRequest,
    instance = plans.get(Boolean(entry.isBase)),
  ): RowTask | (Ending & { status: 'failed' }) => {
    const subject = instance?.find(entry.id);
    if (subject) return { ...entry, ...subject, id: traceIdOf(entry) };
    const failure = instance?.failures.find(({ name }) => name === entry.plugin);
    const reason = failure
      ? `Its plugin failed in ${session.machine.host.runtime.name}: ${failure.reason}`
      : NOT_REGISTERED;
    return { status: 'failed', cause: 'misuse', reason };
  };

  const methods: Partial<Methods> = {
    ...host.openers((opened) => (session = opened)),

    async plan(request) {
      plans.set(Boolean(request.isBase), await Instance.load(host, request));
    },

    async measure({ keepsSetUp, comingParams, comingRows: entries = [], ...entry }) {
      const comingRows = entries.map((each) => find(each)).flatMap((row) => ('status' in row ? [] : row));
      const [row, options] = [find(entry), { params: entry.params, keepsSetUp, comingParams, comingRows, onProgress }];
      return answer('status' in row ? row : await session.measure(row, entry.settings, options));
    },

    async round({ entries, round }) {
      const instances = [await instanceFor(entries[0], round), await instanceFor(entries[1], round)];
      const [base, next] = mapBoth(entries, (entry, side) => find(entry, instances[side]));
      if ('status' in base || 'status' in next)
        return answer(mapBoth([base, next], (row) => ('status' in row ? row : null)));
      return answer(await session.round([base, next], round, onProgress));
    },

    async outputs({ entries, rules }) {
      const [base, next] = mapBoth(entries, (entry) => find(entry));
      if ('status' in base) return base;
      if ('status' in next) return next;
      const instanceOf = (side: 0 | 1): Instance | undefined => plans.get(Boolean(entries[side].isBase));
      const reload = async (side: 0 | 1): Promise<RowTask> => {
        const task = find(entries[side], await instanceOf(side)?.another(entries[side].plugin));
        if ('status' in task) throw new Error(task.reason);
        return task;
      };
      const sides: Sides = {
        tasks: [base, next],
        needReloading: entries[1].loadsAnew,
        reload: instanceOf(1)?.isApart ? reload : undefined,
      };
      return answer(await session.outputs(sides, rules));
    },

    ceiling: async (kind) => answer(await session.ceiling(kind)),
  };
  return async ({ method, argument }) =>
    host.send({ type: 'reply', value: await methods[method]?.(argument as never) });
}
