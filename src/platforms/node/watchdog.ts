// A thread of the worker. It ends the worker when the parent has gone, even if the main thread is stuck.
import { workerData } from 'node:worker_threads';
import { killTree } from '../../host/runtimes/kill.js';

const parent = workerData as number;

function parentIsAlive(): boolean {
  try {
    // Windows never changes a process's parent id, so there only the signal tells.
    return process.ppid === parent && process.kill(parent, 0);
  } catch {
    return false;
  }
}

setInterval(() => parentIsAlive() || killTree(process.pid), 200);
