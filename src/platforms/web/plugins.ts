import { defaultOf } from '../../base/default-of.js';
import { reasonOf } from '../../base/reason.js';
import { sleep } from '../../base/sleep.js';
import { pluginOf } from '../../capture/plugin-of.js';
import { type Candidate, type PluginFailure, registerRows } from '../../plan/plan.js';
import type { RequestOf } from '../../protocol/messages.js';
import type { Registered } from '../../worker/instance.js';

const LIMIT_SECS = 20;

async function inTime<T>(work: () => T | Promise<T>): Promise<T> {
  const over = new AbortController();
  const late = sleep(LIMIT_SECS * 1000, over.signal).then(() => {
    throw new Error(`It did not finish within ${LIMIT_SECS} s.`);
  });
  return Promise.race([(async () => work())(), late]).finally(() => over.abort());
}

/** Imports the plugins of the bundle, and registers their rows. */
export async function loadRows({ sources, selection }: RequestOf<'plan'>): Promise<Registered> {
  const candidates: Candidate[] = [];
  const failures: PluginFailure[] = [];
  for (const { path, label, instance } of sources) {
    const url = instance ? `${path}?${instance}` : path;
    try {
      const exported = defaultOf(await inTime(() => import(url)));
      candidates.push({ plugin: await pluginOf(exported), version: '', guard: inTime });
    } catch (error) {
      failures.push({ name: label, reason: reasonOf(error) });
    }
  }
  return { specializations: await registerRows(candidates, selection, failures), failures };
}
