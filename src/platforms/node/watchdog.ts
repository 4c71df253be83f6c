// A thread of the worker. It ends the worker when the parent has gone, even if the main thread is stuck.
// Windows never changes a process's parent id, and there the parent's job object does this.
import { workerData } from 'node:worker_threads';
import { killOwnTree } from '../../host/runtimes/kill.js';

const parent = workerData as number;

setInterval(() => process.ppid === parent || killOwnTree(), 200);
