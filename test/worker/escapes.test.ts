import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { freshDevice } from '../../primitives/test/support/gpu.js';
import { assertEqual } from '../../src/index.js';
import { scriptedClock, timerTurns, until } from '../support/clock.js';
import { lazyLibrary } from '../support/library.js';
import { checked, counting, measured, open, testSession } from '../support/rows.js';

let otherDevice, second, clock;
beforeAll(async () => {
  // A session tries its timer against the real clock as it opens.
  await testSession();
  second = await open(await freshDevice());
  otherDevice = await freshDevice();
});
beforeEach(() => void (clock = scriptedClock()));

/** Times a call into a library, whose check passes whenever the work was done at all. */
const usingLibrary = (where, call, { sync = true, setUp = () => {} } = {}) =>
  measured(async (state) => {
    const library = lazyLibrary(where === 'its own device' ? otherDevice : state.device);
    state.setItems(1);
    state.test(async () => assertEqual(await library.value(), 1), library.reset);
    setUp(library);
    await state.run(() => call(library), { sync });
  });

const expectFailure = async (ending, reason) => {
  expect(await ending).toMatchObject({ status: 'failed', reason: expect.stringMatching(reason) });
  expect((await measured(checked)).figures.verified).toBe(true);
};

describe.each(['state.device', 'its own device'])('a library on %s', (where) => {
  it.each([
    ['reads the result', (library) => (library.increment(), library.value())],
    ['submits and waits', (library) => (library.increment(), library.flush(), library.wait())],
  ])('is verified if the call %s', async (_, call) => {
    const { figures } = await usingLibrary(where, call);
    expect([figures.verified, figures.host_only]).toEqual([true, undefined]);
  });

  it.each([true, false])('fails if it keeps the work in an encoder, with sync %s', (sync) =>
    expectFailure(
      usingLibrary(where, (library) => library.increment(), { sync }),
      /did not submit.*sync: true/,
    ),
  );

  it('fails if it does so in a pass that the set-up left open', () =>
    expectFailure(
      usingLibrary(where, (library) => library.increment(), { setUp: (library) => library.increment() }),
      'did not submit',
    ));

  it.each([1, 30])('fails if it starts the work after %i timers', (turns) => {
    const call = (library) => void timerTurns(turns).then(() => (library.increment(), library.flush()));
    return expectFailure(usingLibrary(where, call), /after the timed call had returned.*await/);
  });
});

describe('a library on its own device', () => {
  const where = 'its own device';

  it.each([
    ['never waits', (library) => (library.increment(), library.flush())],
    ['does not await the wait', (library) => (library.increment(), library.flush(), void library.wait())],
    ['waits before it submits', async (library) => (library.increment(), await library.wait(), library.flush())],
    [
      'submits more after the wait has begun',
      (library) => {
        library.flush();
        const wait = library.wait();
        return (library.increment(), library.flush(), wait);
      },
    ],
  ])('fails if the call %s', (_, call) =>
    expectFailure(usingLibrary(where, call), /another device.*onSubmittedWorkDone/),
  );

  it('fails in the queued mode', () =>
    expectFailure(
      usingLibrary(where, (library) => (library.increment(), library.flush()), { sync: false }),
      'another device',
    ));
});

it('a sync call need not wait for state.device', async () => {
  const { figures } = await usingLibrary('state.device', (library) => (library.increment(), library.flush()));
  expect(figures.verified).toBe(true);
});

describe.each(['queued', 'packed', 'sync'])('in the %s mode', (stream) => {
  const late = (call) =>
    measured(
      counting((state, tools) => (state.test(() => {}), state.run((given) => call(given, tools)))),
      { stream },
    );

  it.each([
    ['in an async function', (given, { increment }) => void (async () => (await timerTurns(1), increment(given)))()],
    [
      'into an encoder that it held on to',
      ({ encoder }, { counter }) => void setImmediate(() => encoder.clearBuffer(counter)),
    ],
    [
      'besides the work that is in time',
      (given, { increment }) => (increment(given), void timerTurns(10).then(() => increment(given))),
    ],
  ])('a call fails that records late, %s', (_, call) => expectFailure(late(call), 'after the timed call had returned'));

  it('a call without GPU work is timed on the host, verified and marked', async () => {
    const run = (state) => {
      let output;
      state.setItems(1);
      state.test(
        () => assertEqual(output, 1),
        () => (output = 0),
      );
      return state.run(() => (clock.advance(2), (output = 1)));
    };
    const { figures } = await measured(run, { stream });
    expect(figures).toMatchObject({ verified: true, host_only: true, timer: 'wall_clock', stream });
    expect(figures.time_ns.min / 1e6).toBeCloseTo(2, 1);
  });
});

it('a call fails whose work comes long after it, while the check waits', () => {
  const run = counting((state, { increment, value }) => {
    let [work, isChecking] = [undefined, false];
    const waitForCheck = () => until(() => (clock.advance(100), isChecking));
    state.test(async () => ((isChecking = true), await work, assertEqual(await value(), 1)));
    return state.run((stream) => void (work = waitForCheck().then(() => increment(stream))));
  });
  return expectFailure(measured(run), 'after the timed call had returned');
});

it('a call fails that caches its result', () => {
  const run = counting((state, { counter, increment, value }) => {
    let isCached = false;
    state.test(
      async () => assertEqual(await value(), 1),
      (stream) => (stream.fill(counter, 0), (isCached = false)),
    );
    return state.run((stream) => void (isCached || increment(stream), (isCached = true)));
  });
  return expectFailure(measured(run), /cached.*runBeforeEveryIteration/);
});

it("two sessions of one program do not take each other's work for their own", async () => {
  const long = { batchWindowSize: 30 };
  const endings = await Promise.all([measured(checked, long), measured(checked, long, second)]);
  expect(endings).toMatchObject([{ figures: { verified: true } }, { figures: { verified: true } }]);
});
