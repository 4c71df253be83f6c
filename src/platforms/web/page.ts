// The page that a person opens for --runtime remote.
import { messageOf } from '../../base/errors.js';
import type { Display } from '../../protocol/display.js';
import { infoOf } from '../../protocol/identity.js';
import { PASS } from '../../protocol/link.js';
import { findAdapters } from './adapters.js';
import { Link, type Reach } from './link.js';
import { Relay } from './relay.js';
import { finish, say, show, tapOn } from './screen.js';

const MEASURING = 'Measuring. Keep this page in front: nothing is timed while it is hidden.';
const UNREACHED: Readonly<Record<Exclude<Reach, 'reached'>, string>> = {
  cut: 'The command cannot be reached. If it is still running, this goes on when the network is back.',
  doubtful:
    'The command cannot be reached, and has probably ended. Its terminal has the results, or says that it waits.',
};
/** A page that is reloaded lets go of its lock a moment later. */
const LOCK_WAIT_MS = 2000;

const site = new URL('.', import.meta.url);

/** A link that shows `status` whenever the command can be reached. */
const linkSaying = (status: string): Link =>
  new Link(site, (reach) => (reach === 'reached' ? say(status) : say(UNREACHED[reach], true)));

/** The system takes the lock back whenever the page is hidden. It gives the way to let go for good. */
function keepAwake(): () => void {
  let lock: Promise<WakeLockSentinel | undefined> | undefined;
  const request = (): void =>
    void (document.hidden || (lock = navigator.wakeLock?.request('screen').catch(() => undefined)));
  document.addEventListener('visibilitychange', request);
  request();
  return () => {
    document.removeEventListener('visibilitychange', request);
    void lock?.then((held) => held?.release());
  };
}

/** Makes this the one tab of its browser that measures, and gives the way to let go. It takes over only with a tap. */
async function claimRun(): Promise<() => void> {
  const hold = (options: LockOptions): Promise<() => void> =>
    new Promise((resolve, reject) => {
      navigator.locks.request(site.pathname, options, () => new Promise<void>(resolve)).catch(reject);
    });
  return hold({ signal: AbortSignal.timeout(LOCK_WAIT_MS) }).catch(async () => {
    say('This run is open in another tab. Go back to that one, and it goes on.');
    await tapOn('Measure in this tab instead');
    return hold({ steal: true });
  });
}

async function measure(adapters: readonly GPUAdapter[]): Promise<void> {
  const letGo = await claimRun();
  const visitor = localStorage.getItem(site.pathname) ?? crypto.randomUUID();
  localStorage.setItem(site.pathname, visitor);
  const device = JSON.stringify([navigator.userAgent, ...adapters.map(({ info }) => infoOf(info))]);
  const pass = new URLSearchParams(location.search).get(PASS) ?? undefined;
  const relay = new Relay(linkSaying(MEASURING), show);
  document.addEventListener('visibilitychange', () => relay.setHidden(document.hidden));
  const letSleep = keepAwake();
  await relay
    .run({ visitor, device, pass }, () => document.hidden)
    .then(
      () => finish(),
      (error: unknown) => finish(messageOf(error)),
    );
  letSleep();
  letGo();
}

async function visit(): Promise<void> {
  say('Loading…');
  const { adapters, problem } = await findAdapters();
  const title = (await linkSaying('Loading…').call('hello', { problem })) as Display | null;
  if (title) show(title);
  if (problem) return finish(problem);
  // A browser that has tapped once goes on at once after a reload.
  if (localStorage.getItem(site.pathname) === null) {
    say("This runs the command's benchmarks on this device's GPU, and sends the results back.");
    await tapOn('Start measuring');
  }
  await measure(adapters);
}

visit().catch((error: unknown) => finish(`This page could not start. ${messageOf(error)}`));
