import type { CompareOptions, Comparison } from '../../analysis/compare/index.js';
import type { Selection } from '../../plan/selection.js';
import type { GivenSettings } from '../../plan/settings.js';
import type { PluginSource } from '../discovery/index.js';
import type { LoadedPlan } from '../discovery/load-plan.js';
import type { Runtime } from '../runtimes/runtime.js';
import type { Colours } from '../terminal/colours.js';

export interface AbOptions extends CompareOptions {
  readonly sources: readonly PluginSource[];
  /** Whether the user named them. If not, they are the built-in and the installed plugins. */
  readonly areNamed: boolean;
  /** At most one of these three says what BASE is. */
  readonly base?: string;
  readonly by?: string;
  readonly tuned?: string;
  readonly watch?: boolean;
  /** For the outputs of rows without a check. */
  readonly tolerance: number;
  readonly allowChange?: boolean;
  readonly selection: Selection;
  readonly given: GivenSettings;
  readonly runtime: Runtime;
  readonly adapter?: string;
  readonly dataDir: string;
  readonly colours: Colours;
  /** Plans NEW as `run` would, with its errors. */
  plan(sources: readonly PluginSource[]): Promise<LoadedPlan>;
  /** Says whether anybody still reads. */
  print(comparison: Comparison): Promise<boolean>;
}
