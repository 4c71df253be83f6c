import { count } from '../../analysis/report/text.js';
import type { Params } from '../../api/params.js';
import { UsageError } from '../../base/errors.js';
import type { Plan } from '../../plan/plan.js';
import type { RunOptions } from '../run/run.js';
import { readTuned } from './file.js';
import { groupsOf, paramsProblem } from './groups.js';

type Tuned = Pick<RunOptions, 'paramsOf' | 'warningsFor'>;

/** Reads a tuned file, and finds the parameters of each row in it. */
export async function applyTuned(path: string, plan: Plan): Promise<Tuned> {
  const file = await readTuned(path);
  const groups = new Map(groupsOf(plan.specializations).map((group) => [group.id, group]));
  const params = new Map<string, Params>();
  const used = [...file.groups.entries()].flatMap(([at, entry]) => {
    const group = groups.get(entry.id);
    if (!group) return [];
    const problem = paramsProblem(group, entry.params);
    if (problem) throw new UsageError(`${path}: .groups[${at}].params ${problem}.`);
    if (Object.keys(entry.params).length > 0) for (const { id } of group.rows) params.set(id, entry.params);
    return [entry];
  });

  const unfinished = used.filter(({ verdict }) => verdict === 'unfinished').length;
  const absent = [...groups.keys()].filter((id) => !used.some((entry) => entry.id === id));
  return {
    paramsOf: ({ id }) => params.get(id),
    warningsFor: ({ name: adapter }) =>
      [
        adapter !== file.adapter && `${path} was tuned on ${file.adapter}, but this is ${adapter}.`,
        groups.size === 0 && `${path} has no effect: none of the selected benchmarks is tunable.`,
        absent.length > 0 &&
          `${path} lacks ${count(absent.length, 'selected group')}, such as "${absent[0]}". The default is used there.`,
        unfinished > 0 && `${path} has ${count(unfinished, 'unfinished group')}. Go on with primbench tune --resume.`,
      ].filter((warning) => warning !== false),
  };
}
