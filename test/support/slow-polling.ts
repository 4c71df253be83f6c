// While the GPU works, Dawn polls it in every turn of the event loop, which takes a whole core from a software
// driver's compiler. This set-up file puts a short sleep between the polls of a long wait.
const EAGER_POLLS = 20;
const LONGEST_SLEEP_MS = 2;

const schedule = setImmediate;
const cell = new Int32Array(new SharedArrayBuffer(4));
/** While a poll runs, how many there have been in a row. */
let polls = 0;

/** The engine's own native functions, such as a promise's `resolve`, have no prototype. */
const isFromAddon = (callback) => 'prototype' in callback && String(callback) === 'function () { [native code] }';

function scheduleSlowly(callback, ...args) {
  if (!isFromAddon(callback)) return schedule(callback, ...args);
  const count = polls + 1;
  return schedule(() => {
    if (count > EAGER_POLLS) Atomics.wait(cell, 0, 0, Math.min(LONGEST_SLEEP_MS, count / 100));
    polls = count;
    try {
      callback();
    } finally {
      polls = 0;
    }
  });
}

globalThis.setImmediate = new Proxy(schedule, { apply: (_, __, args) => scheduleSlowly(...args) });
