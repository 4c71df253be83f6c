// Loaded into primbench ahead of it. It adds up the time spent in checking, journalling and writing results.
import { Recorder } from '../../dist/src/run/recorder.js';

let savingMs = 0;
for (const name of ['start', 'add', 'finish']) {
  const original = Recorder.prototype[name];
  Recorder.prototype[name] = function (...args) {
    const start = performance.now();
    return original.apply(this, args).finally(() => (savingMs += performance.now() - start));
  };
}
process.on('exit', () => console.error(`saving ${savingMs} of ${performance.now()}`));
