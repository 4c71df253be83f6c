// What `capture` loads into Node before a script.
import { register } from 'node:module';
import { Worker } from 'node:worker_threads';
import { saveData } from '../../host/capture/folder.js';
import type { ScriptCharge, ScriptMessage } from '../../host/capture/script.js';
import { defineNavigator } from '../../host/discovery/navigator.js';
import type { Order } from '../../protocol/recorder.js';
import { Recorder } from '../../recorder/recorder.js';
import { adapterNames, chooseAdapter } from './adapters.js';
import { useAdapter } from './recorded-webgpu.js';

const tell = (said: ScriptMessage['primbench']): Promise<unknown> =>
  new Promise((resolve) => process.send?.({ primbench: said }, resolve));

/** The work is read back once the script has ended, so the process has to outlive it. */
function outlive(end: () => void): void {
  const exit = process.exit.bind(process);
  let hasEnded = false;
  function finish(code: typeof process.exitCode): void {
    if (hasEnded) return;
    if (Number(code ?? 0) !== 0) exit(code);
    hasEnded = true;
    process.channel?.ref();
    end();
  }
  process.on('beforeExit', () => finish(process.exitCode));
  process.exit = (code) => {
    finish(code ?? process.exitCode);
    // Only an exception stops the script here, and whatever it prints of that is nothing that it meant to.
    process.stdout.write = process.stderr.write = () => true;
    process.removeAllListeners('uncaughtException').on('uncaughtException', () => {});
    throw new Error('The script has ended.');
  };
}

async function record({ settings, choice, folder, parent }: ScriptCharge): Promise<void> {
  const found = await chooseAdapter(await adapterNames(), choice);
  if (!found) process.exit();
  new Worker(new URL('watchdog.js', import.meta.url), { workerData: parent, execArgv: [] }).unref();
  defineNavigator(useAdapter(found.name));
  Reflect.set(globalThis, 'self', Reflect.get(globalThis, 'self') ?? globalThis);
  register('./recorder-hooks.js', import.meta.url);
  const recorder = new Recorder(
    { ...settings, adapter: found.adapter.info.device },
    {
      report(report) {
        // A row has the adapter's name as Dawn lists it.
        if (report.type === 'done') report.recorded.adapter.name = found.name;
        if (report.type === 'saving') process.channel?.ref();
        void tell(report);
      },
      async save(sha256, bytes) {
        await saveData(folder, sha256, bytes);
        await tell('saved');
      },
    },
  );
  process.on('message', ({ primbench: order }: { primbench: Order }) => recorder.obey(order));
  await tell('started');
  process.channel?.unref();
  outlive(() => recorder.obey('end'));
}

// The script's own workers and children are started with this module too.
const charge = process.env.PRIMBENCH_RECORDER;
delete process.env.PRIMBENCH_RECORDER;
if (charge) await record(JSON.parse(charge) as ScriptCharge);
