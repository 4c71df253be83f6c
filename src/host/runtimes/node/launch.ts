import { execaNode } from 'execa';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { sleep } from '../../../base/sleep.js';
import { type WorkerEvents, type WorkerHandle, WorkerLost } from '../connection.js';
import { endOf, startTree } from '../kill.js';

export type Environment = Readonly<Record<string, string>>;

// Dawn prints this for every adapter that it looks at.
export const NOISE = /^Warning: \w+ artificially reduced/;

/** Starts the worker as a child process. Dawn writes to stdout from C, so the child never gets ours. */
export function launchChild(env: Environment, events: WorkerEvents): WorkerHandle {
  const worker = fileURLToPath(new URL('../../../platforms/node/worker.js', import.meta.url));
  // Detached, it does not get the terminal's Ctrl-C, which is for the parent to act on.
  const { child, kill: killTree } = startTree((detached) =>
    execaNode(worker, [String(process.pid)], {
      env,
      nodeOptions: ['--expose-gc'],
      detached,
      stdin: 'ignore',
      buffer: false,
      reject: false,
    }),
  );
  let [heapIsFull, isKilled] = [false, false];
  const kill = (): void => {
    isKilled = true;
    process.off('exit', kill);
    killTree();
  };
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => {
      heapIsFull ||= line.includes('JavaScript heap out of memory');
      if (!NOISE.test(line)) events.output(line);
    });
  }
  child.on('error', (error) => events.lost(new WorkerLost(`The worker did not start: ${error.message}`, 'crash')));
  child.on('message', events.message);
  child.on('exit', async (code, signal) => {
    if (isKilled) return;
    // A scheduler signals every process of a job. The pause lets our own copy, and the last output, arrive first.
    await sleep(signal === 'SIGINT' || signal === 'SIGTERM' ? 300 : 30);
    events.lost(
      heapIsFull ? new WorkerLost('The worker ran out of JavaScript memory.', 'memory') : crash(code, signal),
    );
  });
  process.on('exit', kill);
  return { send: (request) => void child.send(request, () => {}), kill, ended: child.then(() => {}) };
}

function crash(code: number | null, signal: string | null): WorkerLost {
  const hint = signal === 'SIGKILL' ? ' The system does that when the host runs out of memory.' : '';
  return new WorkerLost(`The worker ${endOf(code, signal)}.${hint}`, 'crash');
}
