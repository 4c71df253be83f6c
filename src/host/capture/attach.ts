// Puts a recorder into each page, frame and worker before its own scripts run.
import { readFile } from 'node:fs/promises';
import { PAGE_INLET, PAGE_OUTLET, type RecorderSettings } from '../../protocol/recorder.js';
import type { DevTools } from './devtools.js';

const RECORDER = new URL('../../platforms/web/recorder.js', import.meta.url);
/** What a stack calls it. */
export const RECORDER_NAME = 'primbench-recorder';
const ATTACH = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };

interface Attached {
  readonly sessionId: string;
  readonly targetInfo: { readonly type: string };
}

/** Resolves with the session of the first page, once that is ready. */
export async function attach(
  devTools: DevTools,
  settings: RecorderSettings,
  [width, height]: readonly number[],
): Promise<string> {
  const code = await readFile(RECORDER, 'utf8');
  function scriptFor(seedOffset: number): string {
    const seed = settings.seed === undefined ? undefined : settings.seed + seedOffset;
    const body = `if (globalThis.GPUDevice && !globalThis.${PAGE_INLET}) {\n${code}\n}`;
    return `((settings) => { ${body} })(${JSON.stringify({ ...settings, seed })})\n//# sourceURL=${RECORDER_NAME}`;
  }
  const workers: string[] = [];
  devTools.on('Debugger.paused', (_, session) => {
    // Each worker has random numbers of its own.
    const expression = scriptFor(1 + workers.indexOf(session));
    void devTools
      .send('Runtime.evaluate', { expression }, session)
      .then(() => devTools.send('Debugger.disable', {}, session));
  });
  return new Promise((resolve) => {
    devTools.on('Target.attachedToTarget', ({ sessionId, targetInfo: { type } }: Attached) => {
      const send = (method: string, params?: object): void => void devTools.send(method, params, sessionId);
      const [isDocument, isWorker] = [/^(page|iframe)$/.test(type), /^(shared_)?worker$/.test(type)];
      if (isDocument || isWorker) {
        send('Runtime.enable');
        send('Log.enable');
        send('Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1 });
        send('Runtime.addBinding', { name: PAGE_OUTLET });
        send('Target.setAutoAttach', ATTACH);
      }
      if (isDocument) {
        send('Page.enable');
        send('Page.addScriptToEvaluateOnNewDocument', { source: scriptFor(0), runImmediately: true });
      }
      if (isWorker) {
        workers.push(sessionId);
        // A worker that waits for the debugger has no WebGPU yet, so it is stopped again at its first script.
        send('Debugger.enable');
        send('Debugger.setInstrumentationBreakpoint', { instrumentation: 'beforeScriptExecution' });
      }
      if (type === 'page') {
        send('Inspector.enable');
        send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false });
      }
      void devTools
        .send('Runtime.runIfWaitingForDebugger', {}, sessionId)
        .then(() => type === 'page' && resolve(sessionId));
    });
    void devTools.send('Target.setAutoAttach', ATTACH);
  });
}
