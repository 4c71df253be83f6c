// The worker: the only process that loads WebGPU. Its argument is the parent's process id.
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../base/errors.js';
import { reasonOf } from '../../base/reason.js';
import { loadPlan } from '../../discovery/load-plan.js';
import { defineNavigator } from '../../discovery/navigator.js';
import { identityOf, infoOf } from '../../measure/identity.js';
import { requestDevice } from '../../measure/device-request.js';
import { Session } from '../../measure/session.js';
import { defineFrames } from '../frames.js';
import { serve, type WorkerHost } from '../worker.js';
import { adapterNames, chooseAdapter } from './adapters.js';
import { collectGarbage } from './collect-garbage.js';
import { killTree } from '../kill.js';
import { nodePlatform } from './platform.js';
import { nodeRealm } from './realm.js';
import { rowOfRunningCode } from './tracer.js';

const host: WorkerHost = {
  send: (message) => void process.send?.(message, () => {}),
  plan: ({ sources, selection }) => loadPlan(sources, selection),
  realmOf: nodeRealm,
  idle: collectGarbage,
  openers: (use) => ({
    async open({ choice, device }) {
      let names: string[];
      try {
        names = await adapterNames();
      } catch (error) {
        return { names: [], loadError: messageOf(error) };
      }
      const found = await chooseAdapter(names, choice, device.toggles);
      if (!found) return { names };
      const identity = { ...identityOf(infoOf(found.adapter.info)), name: found.name };
      const session = await Session.open(await requestDevice(found.adapter, device), nodePlatform(device), identity);
      session.lendThrough(found.gpu);
      defineNavigator(found.gpu);
      defineFrames();
      use(session);
      return { machine: session.machine, names, offeredFeatures: [...found.adapter.features] };
    },
  }),
};

new Worker(new URL('watchdog.js', import.meta.url), { workerData: Number(process.argv[2]), execArgv: [] }).unref();
process.on('disconnect', () => killTree(process.pid));
process.on('uncaughtException', (error) =>
  host.send({ type: 'fault', reason: reasonOf(error), rowId: rowOfRunningCode() }),
);
process.on('message', serve(host));
