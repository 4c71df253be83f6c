// The worker: the only process that loads WebGPU. Its argument is the parent's process id.
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../base/errors.js';
import { reasonOf } from '../../base/reason.js';
import { loadPlan } from '../../discovery/load-plan.js';
import { identityOf, infoOf } from '../../measure/identity.js';
import { requestFullDevice } from '../../measure/machine.js';
import { Session } from '../../measure/session.js';
import { serve, type WorkerHost } from '../worker.js';
import { adapterNames, chooseAdapter } from './adapters.js';
import { collectGarbage } from './collect-garbage.js';
import { DISABLED_TOGGLES } from './dawn.js';
import { killTree } from '../kill.js';
import { nodePlatform } from './platform.js';
import { rowOfRunningCode } from './tracer.js';

const platform = nodePlatform(DISABLED_TOGGLES);
const host: WorkerHost = {
  send: (message) => void process.send?.(message, () => {}),
  plan: ({ sources, selection }) => loadPlan(sources, selection),
  idle: collectGarbage,
  openers: (use) => ({
    async open(choice) {
      let names: string[];
      try {
        names = await adapterNames();
      } catch (error) {
        return { names: [], loadError: messageOf(error) };
      }
      const found = await chooseAdapter(names, choice);
      if (!found) return { names };
      const identity = { ...identityOf(infoOf(found.adapter.info)), name: found.name };
      const session = await Session.open(await requestFullDevice(found.adapter), platform, identity);
      use(session);
      return { machine: session.machine, names };
    },
  }),
};

new Worker(new URL('watchdog.js', import.meta.url), { workerData: Number(process.argv[2]), execArgv: [] }).unref();
process.on('disconnect', () => killTree(process.pid));
process.on('uncaughtException', (error) =>
  host.send({ type: 'fault', reason: reasonOf(error), rowId: rowOfRunningCode() }),
);
process.on('message', serve(host));
