// Runs a page in Chrome, with a recorder in it and in each of its frames and workers.
import { noAdapter, UsageError } from '../../base/errors.js';
import { PAGE_INLET, type Recorded, type Report } from '../../protocol/recorder.js';
import { START_TIMEOUT_SECS } from '../runtimes/runtime.js';
import { attach } from './attach.js';
import { startBrowser } from './browser.js';
import { DevTools } from './devtools.js';
import { failure } from './endings.js';
import { saveData } from './folder.js';
import type { Job } from './job.js';
import { followPage } from './page-events.js';
import { serveFolderOf } from './serve.js';
import type { Target } from './target.js';
import type { Peer, Watcher } from './watcher.js';

const HASH_DIGITS = 64;

function connectRecorders(devTools: DevTools, watcher: Watcher, folder: string): void {
  const peers = new Map<string, Peer>();
  devTools.on(
    'Runtime.bindingCalled',
    ({ payload, executionContextId: contextId }: { payload: string; executionContextId: number }, session) => {
      const order = (text: string): void =>
        void devTools.send('Runtime.evaluate', { expression: `${PAGE_INLET}('${text}')`, contextId }, session);
      const key = `${session} ${contextId} `;
      const peer = peers.get(key) ?? { order };
      peers.set(key, peer);
      if (payload.startsWith('{')) return watcher.hear(peer, JSON.parse(payload) as Report);
      watcher.madeProgress();
      const bytes = Buffer.from(payload.slice(HASH_DIGITS), 'base64');
      saveData(folder, payload.slice(0, HASH_DIGITS), bytes).then(() => order('saved'), watcher.fail);
    },
  );
  function forget(start: string): void {
    for (const [key, peer] of peers) {
      if (key.startsWith(start) && peers.delete(key) && watcher.forget(peer))
        watcher.fail(
          failure('The page was left, or ended its worker, while its frames were being saved. Capture it again.'),
        );
    }
  }
  devTools.on('Runtime.executionContextDestroyed', ({ executionContextId }: { executionContextId: number }, session) =>
    forget(`${session} ${executionContextId} `),
  );
  devTools.on('Runtime.executionContextsCleared', (_, session) => forget(`${session} `));
  devTools.on('Target.detachedFromTarget', ({ sessionId }: { sessionId: string }) => forget(`${sessionId} `));
}

async function open(devTools: DevTools, session: string, url: URL, source: string): Promise<void> {
  const statuses = new Map<string, number>();
  devTools.on(
    'Network.responseReceived',
    ({ requestId, type, response }: { requestId: string; type: string; response: { status: number } }) => {
      if (type === 'Document') statuses.set(requestId, response.status);
    },
  );
  const { errorText, loaderId = '' } =
    (await devTools.send<{ errorText?: string; loaderId?: string }>('Page.navigate', { url: url.href }, session)) ?? {};
  const status = statuses.get(loaderId) ?? 0;
  if (status >= 400)
    throw new UsageError(`The server answered ${source} with the status ${status}. Check the address.`);
  if (!errorText) return;
  if (/REFUSED/.test(errorText))
    throw new UsageError(`No server answers at ${url.origin}. Start it, or check the port.`);
  throw new UsageError(`${source} could not be opened: ${errorText}. Check the address, and that a browser shows it.`);
}

export async function recordPage(target: Exclude<Target, { kind: 'script' }>, job: Job): Promise<Recorded> {
  const { options, signal } = job;
  const { url, close } =
    target.kind === 'file' ? await serveFolderOf(target.path, target.rest) : { url: target.url, close() {} };
  try {
    const { running, machine } = await startBrowser(url, options, signal);
    try {
      let fail = (error: unknown): void => void error;
      const devTools = new DevTools(...running.pipes, (error) => fail(error));
      const attached = attach(devTools, { ...job.settings, adapter: machine.name }, options.viewport);
      const problem = await running.outlast(
        attached.then(() => {}),
        START_TIMEOUT_SECS,
        signal,
      );
      if (problem !== undefined) throw noAdapter(`Chrome did not start. ${problem}`);
      const watcher = job.watch();
      ({ fail } = watcher);
      void running.ended.then((how) =>
        fail(failure(`Chrome ${how} before the frames were kept. Leave its window open until then.`)),
      );
      connectRecorders(devTools, watcher, job.folder);
      // An address in a message has the file's own name, and no query.
      const ownOrigin = target.kind === 'file' ? `${url.origin}/` : '\0';
      followPage(devTools, watcher, (text) =>
        text.replace(/(https?:\/\/[^\s?#]*)[?#][^\s:)'"]*/g, '$1').replaceAll(ownOrigin, ''),
      );
      open(devTools, await attached, url, target.source)
        .then(() => options.headed?.().then(() => watcher.start()))
        .catch(fail);
      return await watcher.recorded;
    } finally {
      running.kill();
      await running.ended;
    }
  } finally {
    close();
  }
}
