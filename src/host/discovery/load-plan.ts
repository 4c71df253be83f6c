import type { Benchmark } from '../../api/benchmark.js';
import { reasonOf } from '../../base/reason.js';
import { type Candidate, makePlan, type Plan, type PluginFailure } from '../../plan/plan.js';
import type { Selection } from '../../plan/selection.js';
import type { Container } from './contain.js';
import { divertStdout, type LoadedPlugin, loadPlugins, type PluginSource } from './index.js';
import { timeLimit } from './time-limit.js';

/** A plan, and what a worker needs to make it again. */
export interface LoadedPlan extends Plan {
  /** Without those that failed, which would only fail again. */
  readonly sources: readonly PluginSource[];
  /** The same, by the names of their plugins. */
  readonly sourcesByName?: ReadonlyMap<string, PluginSource>;
}

export interface PlanHooks {
  /** Hears of a plugin whose leftover code throws once the plan is made. From then on, that plugin's rows fail. */
  readonly onLateFault?: (failure: PluginFailure) => void;
  /** Rejects for a selected plugin that cannot run in the runtime. */
  readonly admit?: (source: PluginSource, name: string) => Promise<void>;
}

/** Runs in both processes. What the plugins print goes to stderr. */
export async function loadPlan(
  sources: readonly PluginSource[],
  selection: Selection,
  { onLateFault, admit }: PlanHooks = {},
): Promise<LoadedPlan> {
  const { loaded, failures } = await divertStdout(() => loadPlugins(sources));
  const loadFailures = failures.map(({ source, reason }) => ({ name: source.label, reason }));
  const sound = new Set(loaded);
  const candidates = loaded.map((each) => ({
    ...asCandidate(each, () => sound.delete(each)),
    admit: admit && (() => admit(each.source, each.plugin.name)),
  }));
  const plan = await divertStdout(() => makePlan(candidates, selection, loadFailures, timeLimit));

  const idle = new Set<Container>();
  for (const each of loaded) {
    const { plugin, container } = each;
    container?.close((error) => {
      if (!sound.has(each)) return;
      const [name, reason] = [plugin.name, reasonOf(error)];
      if (onLateFault) onLateFault({ name, reason });
      // Its rows may be the cause, which only this process can see, and no row may be left to fail for it.
      else if (idle.has(container))
        console.error(`The plugin ${name} threw between its rows: ${JSON.stringify(reason)}`);
    });
  }
  const containers = new Map([...sound].map(({ plugin, container }) => [plugin.name, container]));
  return Object.assign(plan, {
    specializations: plan.specializations.map((row) => {
      const container = containers.get(row.plugin);
      return container ? { ...row, benchmark: watched(row.benchmark, container, idle) } : row;
    }),
    sources: [...sound].map(({ source, plugin }) => ({ ...source, name: plugin.name })),
    sourcesByName: new Map([...sound].map(({ plugin, source }) => [plugin.name, source])),
  });
}

function asCandidate({ plugin, version, container }: LoadedPlugin, onFailure: () => void): Candidate {
  return {
    plugin,
    version,
    async guard(work) {
      try {
        return await (container ? container.register(work) : work());
      } catch (error) {
        onFailure();
        throw error;
      }
    },
  };
}

/** `idle` holds the container from the end of a row to the start of its next. */
function watched(benchmark: Benchmark, container: Container, idle: Set<Container>): Benchmark {
  return {
    meta: () => benchmark.meta(),
    get tuning() {
      return benchmark.tuning;
    },
    compileAhead: benchmark.compileAhead?.bind(benchmark),
    async run(state) {
      container.throwIfFailed();
      idle.delete(container);
      try {
        await benchmark.run(state);
      } finally {
        idle.add(container);
      }
      container.throwIfFailed();
    },
  };
}
