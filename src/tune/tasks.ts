import type { Params } from '../core/benchmark.js';
import type { Machine } from '../core/machine.js';
import { type Plan, settingsOf } from '../core/plan.js';
import type { GivenSettings } from '../core/settings.js';
import { UsageError } from '../base/errors.js';
import type { SpaceCounts } from './format.js';
import { type Group, groupsOf, paramsProblem } from './groups.js';
import { narrow, parseBaseline } from './overrides.js';
import { Space } from './space.js';
import type { Task } from './tune-group.js';

/** What the user asked to tune. It is checked as far as it can be without a GPU. */
export interface Request {
  readonly groups: readonly Group[];
  readonly baseline: Params;
}

function checkBaseline({ groups, baseline }: Request, limits?: GPUSupportedLimits): void {
  const problem = groups.map((group) => paramsProblem(group, baseline, limits)).find(Boolean);
  if (problem) throw new UsageError(`--baseline ${problem}.`);
}

export function requestOf(plan: Plan, flags: { param?: string[]; baseline?: string }): Request {
  const groups = groupsOf(plan.specializations);
  if (groups.length === 0) {
    throw new UsageError(
      'None of the selected benchmarks is tunable. A benchmark declares its parameters in "tuning".',
    );
  }
  const baseline = flags.baseline === undefined ? {} : parseBaseline(flags.baseline);
  const request = { groups: narrow(groups, flags.param ?? []), baseline };
  checkBaseline(request);
  return request;
}

function spaceOf(group: Group, limits?: GPUSupportedLimits): Space {
  return new Space(group.ranges, (params) => group.allows(params, limits));
}

/** Without a GPU, so its limits may rule out more. */
export function countSpaces({ groups }: Request): SpaceCounts[] {
  return groups.map((group) => {
    const space = spaceOf(group);
    return {
      id: group.id,
      rows: group.rows.length,
      ranges: group.ranges,
      points: space.size,
      allowed: space.countAllowed(),
    };
  });
}

export function tasksOf(request: Request, plan: Plan, given: GivenSettings, machine: Machine): Task[] {
  const limits = machine.limits as unknown as GPUSupportedLimits;
  checkBaseline(request, limits);
  return request.groups.map((group) => {
    const { size, hot, seed, stream } = settingsOf(plan, group.example, given, machine);
    const options = plan.plugins.find(({ name }) => name === group.example.plugin)?.options ?? [];
    const settings = {
      size,
      hot,
      seed,
      stream,
      options: Object.fromEntries(options.map(({ name, value }) => [name, value])),
    };
    return {
      id: group.id,
      rows: group.rows,
      space: spaceOf(group, limits),
      baseline: request.baseline,
      seed,
      settings,
    };
  });
}
