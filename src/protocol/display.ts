import type { PluginFailure } from '../plan/plan.js';
import type { Outcome } from '../results/model.js';

/** A piece of what a visitor's screen shows of a job. All of it is plain text. */
export type Display =
  | {
      readonly part: 'title';
      readonly title: string;
      readonly detail: string;
      readonly failures: readonly PluginFailure[];
    }
  | { readonly part: 'adapter'; readonly name: string; readonly isSoftware: boolean }
  | { readonly part: 'progress'; readonly name: string; readonly done: number; readonly total: number }
  | {
      readonly part: 'row';
      readonly kind: Outcome['kind'];
      readonly name: string;
      readonly figure: string;
      readonly detail: string;
    }
  | { readonly part: 'end'; readonly text: string; readonly isProblem?: boolean };
