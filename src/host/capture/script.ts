// Runs a script in Node, with a recorder loaded before it.
import { execa } from 'execa';
import { createInterface } from 'node:readline';
import type { Recorded, RecorderSettings, Report } from '../../protocol/recorder.js';
import { endOf, startTree } from '../runtimes/kill.js';
import { environments, findAdapter } from '../runtimes/node/find-adapter.js';
import { type Environment, NOISE } from '../runtimes/node/launch.js';
import { failure } from './endings.js';
import type { Job } from './job.js';
import type { Peer, Watcher } from './watcher.js';

const PRELOAD = new URL('../../platforms/node/recorder.js', import.meta.url);

/** What the preloaded module finds in `PRIMBENCH_RECORDER`. */
export interface ScriptCharge {
  readonly settings: Omit<RecorderSettings, 'adapter'>;
  readonly choice?: string;
  readonly folder: string;
  readonly parent: number;
}

export type ScriptMessage = { readonly primbench: Report | 'started' | 'saved' };

/** It gives nothing if these variables lead to no adapter. The script has not run then. */
async function run(path: string, env: Environment, job: Job): Promise<Recorded | undefined> {
  const { settings, folder, options, signal } = job;
  const charge: ScriptCharge = { settings, choice: options.adapter, folder, parent: process.pid };
  const loaders = /ts$/i.test(path) ? ['--import', import.meta.resolve('jiti/register')] : [];
  const { child, kill } = startTree((detached) =>
    execa(process.execPath, ['--import', PRELOAD.href, ...loaders, path, ...(options.scriptArgs ?? [])], {
      env: { ...env, PRIMBENCH_RECORDER: JSON.stringify(charge) },
      detached,
      ipc: true,
      serialization: 'json',
      stdin: 'ignore',
      buffer: false,
      reject: false,
    }),
  );
  let watcher: Watcher | undefined;
  const peer: Peer = { order: (order) => void child.send({ primbench: order }, () => {}) };
  for (const input of [child.stdout, child.stderr])
    createInterface({ input }).on('line', (line) => watcher && !NOISE.test(line) && job.note(line));
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      child.on('message', ({ primbench: said }: Partial<ScriptMessage>) => {
        if (said === 'started') (watcher = job.watch()).recorded.then(resolve, reject);
        else if (said === 'saved') watcher?.madeProgress();
        else if (said) watcher?.hear(peer, said);
      });
      void child.then(({ exitCode, signal: killer }) => {
        if (!watcher) return resolve(undefined);
        const how = endOf(exitCode ?? null, killer ?? null);
        watcher.fail(
          failure(`The script ${how} before its work was kept. Fix what it printed above, and capture it again.`),
        );
      });
    });
  } finally {
    kill();
    await child;
  }
}

export async function recordScript(path: string, job: Job): Promise<Recorded> {
  const { dataDir, adapter } = job.options;
  for (const env of environments(dataDir)) {
    job.signal.throwIfAborted();
    const recorded = await run(path, env, job);
    if (recorded) return recorded;
  }
  // This throws the cause, as the drivers tell it.
  await (await findAdapter(dataDir, adapter, job.signal)).connection.close();
  throw failure('Node could not load the recorder. Check that NODE_OPTIONS holds nothing that stops it.');
}
