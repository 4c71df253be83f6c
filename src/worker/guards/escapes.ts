import { Misuse } from '../row/errors.js';

// The ways in which a call's work can fall outside its time, each with its fix.

export function behindTheStream(what: string): Misuse {
  return new Misuse(
    `A timed callback ${what}, so its work would run outside the timestamps. Record into stream.encoder, upload ` +
      'with stream.write() and give a primitive the stream as its first argument; or pass { captured: true } to ' +
      'state.run() to time all that it submits, or { sync: true } to time it by the wall clock.',
  );
}

export function afterTheCall(what: string): Misuse {
  return new Misuse(
    `Something ${what} after the timed call had returned, so that work is not in its time. Record before the call ` +
      'returns; or pass { captured: true } or { sync: true } to state.run(), and let the call await all that it starts.',
  );
}

export function unsubmitted(): Misuse {
  return new Misuse(
    'The timed call recorded into an encoder that it did not submit, so that work is not in its time. Record into ' +
      'stream.encoder; or pass { captured: true } or { sync: true } to state.run(), and let the call have its library submit, as ' +
      'awaiting a result does.',
  );
}

export function onAnotherDevice(): Misuse {
  return new Misuse(
    'The timed call gave work to another device than state.device, and its time does not cover that. Give the ' +
      'library state.device, as navigator.gpu does; or pass { sync: true } to state.run(), and end the call by awaiting that ' +
      "device's queue.onSubmittedWorkDone().",
  );
}

export function onlyWhenChecked(): Misuse {
  return new Misuse(
    'The call did GPU work after a reset, and none while it was timed, so its result is cached. Clear the cache in ' +
      'state.runBeforeEveryIteration().',
  );
}
