// What `capture` loads into Node before a script.
import Module, { register } from 'node:module';
import { Worker } from 'node:worker_threads';
import { saveData } from '../../host/capture/folder.js';
import type { ScriptCharge, ScriptMessage } from '../../host/capture/script.js';
import { defineNavigator } from '../../host/discovery/navigator.js';
import type { Order } from '../../protocol/recorder.js';
import { Recorder } from '../../recorder/recorder.js';
import { adapterNames, chooseAdapter } from './adapters.js';
import * as webgpu from './recorded-webgpu.js';
import { resolve } from './recorder-hooks.js';

const tell = (said: ScriptMessage['primbench']): Promise<unknown> =>
  new Promise((sent) => process.send?.({ primbench: said }, sent));

let hasEnded = false;

/** The work is read back once the script has ended or has given its frames, and nothing that it does then matters. */
function outliveScript(): void {
  hasEnded = true;
  process.channel?.ref();
  process.stdout.write = process.stderr.write = () => true;
  process.removeAllListeners('uncaughtException').on('uncaughtException', () => {});
}

function onScriptEnd(end: () => void): void {
  const exit = process.exit.bind(process);
  function finish(code: typeof process.exitCode): void {
    if (hasEnded) return;
    if (Number(code ?? 0) !== 0) exit(code);
    outliveScript();
    end();
  }
  process.on('beforeExit', () => finish(process.exitCode));
  process.exit = (code) => {
    finish(code ?? process.exitCode);
    throw new Error('Only an exception stops the script here.');
  };
}

function lendWebGpu(): void {
  // Node 26 deprecates `register`.
  if (parseInt(process.versions.node) >= 26)
    (Reflect.get(Module, 'registerHooks') as (hooks: object) => void)({ resolve });
  else register('./recorder-hooks.js', import.meta.url);
  // Its hooks do not cover `require`.
  const load = Reflect.get(Module, '_load') as (...args: unknown[]) => unknown;
  Reflect.set(Module, '_load', (...args: unknown[]) => (args[0] === 'webgpu' ? webgpu : load.apply(Module, args)));
}

async function record({ settings, choice, folder, parent }: ScriptCharge): Promise<void> {
  const found = await chooseAdapter(await adapterNames(), choice);
  if (!found) process.exit();
  new Worker(new URL('watchdog.js', import.meta.url), { workerData: parent, execArgv: [] }).unref();
  defineNavigator(webgpu.useAdapter(found.name));
  Reflect.set(globalThis, 'self', Reflect.get(globalThis, 'self') ?? globalThis);
  lendWebGpu();
  const recorder = new Recorder(
    { ...settings, adapter: found.adapter.info.device },
    {
      report(report) {
        // A row has the adapter's name as Dawn lists it.
        if (report.type === 'done') report.recorded.adapter.name = found.name;
        if (report.type === 'saving') outliveScript();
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
  onScriptEnd(() => recorder.obey('end'));
}

// The script's own workers and children are started with this module too.
const charge = process.env.PRIMBENCH_RECORDER;
delete process.env.PRIMBENCH_RECORDER;
if (charge) await record(JSON.parse(charge) as ScriptCharge);
