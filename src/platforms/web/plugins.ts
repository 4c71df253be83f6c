import { defaultOf } from '../../base/default-of.js';
import { reasonOf } from '../../base/reason.js';
import { sleep } from '../../base/sleep.js';
import { pluginOf } from '../../capture/plugin-of.js';
import { type Candidate, type PluginFailure, registerRows } from '../../plan/plan.js';
import type { RequestOf } from '../../protocol/messages.js';
import type { Registered } from '../../worker/instance.js';
import { isDownloading } from './site-fetch.js';

const LIMIT_SECS = 30;
/** How Chrome, Firefox and Safari say that a module did not arrive. */
const NOT_FETCHED = /(fetch|loading) dynamically imported module|Importing a module script failed/;

/** Rejects once the limit is spent. The time that a plugin's files take to arrive does not count. */
async function limit(signal: AbortSignal): Promise<never> {
  for (let secs = 0; secs < LIMIT_SECS; secs += isDownloading() ? 0 : 1) await sleep(1000, signal);
  throw new Error(`It did not finish within ${LIMIT_SECS} s.`);
}

async function inTime<T>(work: () => T | Promise<T>): Promise<T> {
  const over = new AbortController();
  return Promise.race([(async () => work())(), limit(over.signal)]).finally(() => over.abort());
}

/** Imports the plugins of the bundle, and registers their rows. A module that did not arrive waits for `onCut`. */
export async function loadRows(
  { sources, selection }: RequestOf<'plan'>,
  onCut: () => Promise<void>,
): Promise<Registered> {
  const candidates: Candidate[] = [];
  const failures: PluginFailure[] = [];
  for (const { path, label, instance } of sources) {
    const url = instance ? `${path}?${instance}` : path;
    try {
      const exported = defaultOf(await inTime(() => import(url)));
      candidates.push({ plugin: await pluginOf(exported), version: '', guard: inTime });
    } catch (error) {
      if (error instanceof TypeError && NOT_FETCHED.test(error.message)) await onCut();
      failures.push({ name: label, reason: reasonOf(error) });
    }
  }
  return { specializations: await registerRows(candidates, selection, failures), failures };
}
