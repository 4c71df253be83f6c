import { ExitCode, PrimbenchError } from '../../base/errors.js';
import { fingerprintsOf } from '../discovery/fingerprint.js';
import type { LoadedPlan } from '../discovery/load-plan.js';
import type { Runtime } from '../runtimes/runtime.js';

export interface PluginCode {
  /** By the plugins' names, as the command started. */
  readonly fingerprints: Promise<ReadonlyMap<string, string>>;
  /** For before a worker is replaced: the new one would load an edit, and its rows would pass for those of the old code. */
  refuseEdits(): Promise<void>;
}

/** Takes the fingerprints while the first worker starts. */
export function codeOf(plan: LoadedPlan, runtime: Runtime): PluginCode {
  const fingerprints = fingerprintsOf(plan);
  // Whoever waits for them hears of a failure.
  fingerprints.catch(() => {});
  return {
    fingerprints,
    async refuseEdits() {
      // Such a runtime bundled each plugin as it admitted it, and gives every worker that bundle.
      if (runtime.admit) return;
      const present = await fingerprintsOf(plan).catch(() => undefined);
      const [edited] = [...(await fingerprints)].find(([name, before]) => present?.get(name) !== before) ?? [];
      if (edited === undefined) return;
      throw new PrimbenchError(
        `The plugin ${edited} was edited meanwhile, and the next worker would measure other code. ` +
          'Start afresh, or undo the edit.',
        ExitCode.failed,
      );
    },
  };
}
