import { type Context, type Run, runtimeName } from '../../results/model.js';
import { differences } from '../compare/match.js';

/** The runs that can be held against each other: one model of card, one runtime, one way of measuring. */
export interface Line {
  readonly label: string;
  readonly context: Context;
  readonly runs: readonly Run[];
}

const machineOf = ({ general }: Context): string => `${general.gpu.name}, ${runtimeName(general.runtime)}`;

export function linesOf(runs: readonly Run[]): Line[] {
  const lines: { context: Context; label: string; runs: Run[] }[] = [];
  for (const run of runs) {
    const { context } = run.result;
    const line = lines.find((each) => differences(each.context, context).length === 0);
    if (line) {
      line.runs.push(run);
      // Only plugins that both have can differ, so the line must remember all that it has met.
      const unmet = context.plugins.filter(({ name }) => !line.context.plugins.some((met) => met.name === name));
      line.context = { ...line.context, plugins: [...line.context.plugins, ...unmet] };
      continue;
    }
    const machine = machineOf(context);
    const twin = lines.find((each) => machineOf(each.context) === machine);
    const found = twin ? differences(twin.context, context) : [];
    const apart = found.map(({ what, b }) => `${what} ${b ?? 'not set'}`).join(', ');
    lines.push({ context, label: apart ? `${machine} (${apart})` : machine, runs: [run] });
  }
  return lines;
}
