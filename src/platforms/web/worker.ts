// The worker in a browser or in Deno: a thread that has the device and the plugins.
import { reasonOf } from '../../base/reason.js';
import type { Browser } from '../../protocol/host-facts.js';
import { infoOf } from '../../protocol/identity.js';
import { LAST_TRY, type ToRelay, type WorkerInput } from '../../protocol/link.js';
import { RelayedSensors } from '../../protocol/readings.js';
import { requestDevice } from '../../worker/device/open.js';
import type { Platform } from '../../worker/platform.js';
import { serve } from '../../worker/serve.js';
import { Session } from '../../worker/session.js';
import { defineFrames } from '../frames.js';
import { findAdapters } from './adapters.js';
import { nudgeWhileWaiting } from './nudge.js';
import { loadRows } from './plugins.js';
import { defineSiteFetch } from './site-fetch.js';
import { clearSuspicion, startTimerTracer, suspectedRow } from './timer-tracer.js';

const MAX_LINE_LENGTH = 10_000;

const send = (output: ToRelay): void => postMessage(output);
const sensors = new RelayedSensors();
let adapters: GPUAdapter[] = [];
let onVisible: ((hidings: number) => void) | undefined;

const whenVisible = (): Promise<number> =>
  new Promise((resolve) => ((onVisible = resolve), send({ type: 'visible?' })));

/** A browser remembers a module that failed to load, so it takes a new worker to try again. This one just waits. */
async function askToBeReplaced(): Promise<void> {
  if (self.name !== LAST_TRY) await new Promise(() => send({ type: 'unloaded' }));
}

const take = serve({
  send,
  plan: (request) => loadRows(request, askToBeReplaced),
  openers: (use) => ({
    async survey() {
      const found = await findAdapters();
      const { userAgent, deviceMemory } = navigator as Browser;
      adapters = found.adapters;
      return { ...found, adapters: adapters.map(({ info }) => infoOf(info)), browser: { userAgent, deviceMemory } };
    },

    async adopt({ index, identity, host, sensors: facts }) {
      const platform: Platform = {
        host,
        findSensors: async () => sensors.as(facts),
        startTracer: startTimerTracer,
        whenVisible,
      };
      const adapter = adapters[index] as GPUAdapter;
      const device = await requestDevice(adapter, host.device);
      if ([host.runtime.name, host.runtime.browser].includes('firefox')) nudgeWhileWaiting(device);
      // The timer is tried against the wall clock, which a hidden page would upset.
      await whenVisible();
      const session = await Session.open(device, platform, identity);
      session.lendThrough(navigator.gpu);
      defineFrames();
      use(session);
      const { subgroupSizes, features, limits, timer } = session.machine;
      return { subgroupSizes, features, limits, timer, offeredFeatures: [...adapter.features] };
    },
  }),
});

function textOf(value: unknown): string {
  if (typeof value !== 'object' || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value, (_, inner: unknown) => (typeof inner === 'bigint' ? `${inner}n` : inner));
  } catch {
    return String(value);
  }
}

defineSiteFetch(new URL('.', import.meta.url));

for (const level of ['debug', 'log', 'info', 'warn', 'error'] as const) {
  console[level] = (...values: unknown[]) =>
    send({ type: 'output', line: values.map(textOf).join(' ').slice(0, MAX_LINE_LENGTH) });
}

const fault = (event: Event, error: unknown): void => (
  event.preventDefault(),
  send({ type: 'fault', reason: reasonOf(error), suspectId: suspectedRow() })
);
addEventListener('error', (event) => fault(event, event.error ?? event.message));
addEventListener('unhandledrejection', (event) => fault(event, event.reason));
addEventListener('message', ({ data }: MessageEvent<WorkerInput>) => {
  if (data.type === 'request') void take(data.request).then(clearSuspicion);
  else if (data.type === 'reading') sensors.take(data.reading);
  else onVisible?.(data.hidings);
});
