import { makePlan, type Plan } from '../plan/plan.js';
import type { Selection } from '../plan/selection.js';
import { divertStdout, loadPlugins, type PluginSource } from './index.js';

/** A plan, and what a worker needs to make it again. */
export interface LoadedPlan extends Plan {
  readonly sources: readonly PluginSource[];
}

/** Runs in both processes. What the plugins print goes to stderr. */
export function loadPlan(sources: readonly PluginSource[], selection: Selection): Promise<LoadedPlan> {
  return divertStdout(async () => {
    const { loaded, failures } = await loadPlugins(sources);
    const loadFailures = failures.map(({ source, reason }) => ({ name: source.label, reason }));
    return { ...(await makePlan(loaded, selection, loadFailures)), sources: loaded.map(({ source }) => source) };
  });
}
