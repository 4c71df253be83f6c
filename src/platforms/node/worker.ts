// The worker: the only process that loads WebGPU. Its argument is the parent's process id.
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../base/errors.js';
import { reasonOf } from '../../base/reason.js';
import { loadPlan } from '../../host/discovery/load-plan.js';
import { defineNavigator } from '../../host/discovery/navigator.js';
import { nodeRealm } from '../../host/discovery/node-realm.js';
import { killOwnTree } from '../../host/runtimes/kill.js';
import { identityOf, infoOf } from '../../protocol/identity.js';
import { requestDevice } from '../../worker/device/open.js';
import { serve, type WorkerHost } from '../../worker/serve.js';
import { Session } from '../../worker/session.js';
import { defineFrames } from '../frames.js';
import { adapterNames, chooseAdapter } from './adapters.js';
import { collectGarbage } from './collect-garbage.js';
import { nodePlatform } from './platform.js';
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
process.on('disconnect', killOwnTree);
process.on('uncaughtException', (error) =>
  host.send({ type: 'fault', reason: reasonOf(error), rowId: rowOfRunningCode() }),
);
process.on('message', serve(host));
