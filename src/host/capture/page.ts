// Runs a page in Chrome, with a recorder in it and in each of its frames and workers.
import { noAdapter } from '../../base/errors.js';
import { withoutQueries } from '../../base/without-queries.js';
import { PAGE_INLET, type Recorded, type Report } from '../../protocol/recorder.js';
import { START_TIMEOUT_SECS } from '../runtimes/runtime.js';
import { attach, RECORDER_NAME } from './attach.js';
import { startBrowser } from './browser.js';
import { DevTools } from './devtools.js';
import { failure } from './endings.js';
import { saveData } from './folder.js';
import type { Job } from './job.js';
import { open } from './open.js';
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

/** A message without the recorder's own frames, and with the plain names of files that are `served`. */
function tidied(text: string, served: URL | undefined): string {
  const own = withoutQueries(text)
    .split('\n')
    .filter((line) => !line.includes(RECORDER_NAME))
    .join('\n');
  return served ? own.replaceAll(`${served.origin}/`, '') : own;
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
      followPage(devTools, watcher, (text) => tidied(text, target.kind === 'file' ? url : undefined));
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
