import type { Tuning } from '../../api/benchmark.js';
import type { Params } from '../../api/params.js';
import { UsageError } from '../../base/errors.js';
import { type Plan, settingsOf } from '../../plan/plan.js';
import { recordOf } from '../../plan/setting.js';
import { SETTINGS } from '../../plan/settings-table.js';
import type { GivenSettings } from '../../plan/settings.js';
import type { Machine } from '../../protocol/machine.js';
import { ownParams } from '../../protocol/own-params.js';
import { deviceText, runtimeName } from '../../results/model.js';
import type { SpaceCounts } from './format.js';
import { type Group, groupsOf, paramsProblem } from './groups.js';
import { narrow, parseBaseline } from './overrides.js';
import { paramsText, Space } from './space.js';
import type { Task } from './tune-group.js';

/** What the user asked to tune. It is checked as far as it can be without a GPU. */
export interface TuneRequest {
  readonly groups: readonly Group[];
  readonly baseline: Params;
}

function checkBaseline({ groups, baseline }: TuneRequest, limits?: GPUSupportedLimits): void {
  const problem = groups.map((group) => paramsProblem(group, baseline, limits)).find(Boolean);
  if (problem) throw new UsageError(`--baseline ${problem}.`);
}

export function requestOf(plan: Plan, flags: { param?: string[]; baseline?: string }): TuneRequest {
  const groups = groupsOf(plan.specializations);
  if (groups.length === 0) {
    throw new UsageError(
      'None of the selected benchmarks is tunable. A benchmark declares its parameters in "tuning", and a shader in a line like // %RANGE% THREADS threads 32:256:32.',
    );
  }
  for (const group of groups) {
    const problem = paramsProblem(group, group.example.benchmark.tuning?.start ?? {});
    if (problem) throw new UsageError(`tuning.start ${problem}.`);
  }
  const baseline = flags.baseline === undefined ? {} : parseBaseline(flags.baseline);
  const request = { groups: narrow(groups, flags.param ?? []), baseline };
  checkBaseline(request);
  return request;
}

/** Without `--baseline`, the default is what variants must beat, and so is no variant. */
function spaceOf(group: Group, baseline: Params, limits?: GPUSupportedLimits): Space {
  const own = Object.keys(baseline).length === 0 && ownParams.get(group.example.benchmark.tuning as Tuning);
  const isDefault = (params: Params): boolean => !!own && paramsText(params) === paramsText(own);
  return new Space(group.ranges, (params) => !isDefault(params) && group.allows(params, limits));
}

/** Without a GPU, so its limits may rule out more. */
export function countSpaces({ groups, baseline }: TuneRequest): SpaceCounts[] {
  return groups.map((group) => {
    const space = spaceOf(group, baseline);
    return {
      id: group.id,
      rows: group.rows.length,
      ranges: group.ranges,
      points: space.size,
      allowed: space.countAllowed(),
    };
  });
}

export function tasksOf(request: TuneRequest, plan: Plan, given: GivenSettings, machine: Machine): Task[] {
  const limits = machine.limits as unknown as GPUSupportedLimits;
  const [runtime, device] = [runtimeName(machine.host.runtime), deviceText(machine.host.device)];
  checkBaseline(request, limits);
  return request.groups.map((group) => {
    const { benchmark } = group.example;
    const resolved = settingsOf(plan, group.example, given, machine);
    const options = plan.plugins.find(({ name }) => name === group.example.plugin)?.options ?? [];
    const settings = {
      ...recordOf(SETTINGS, resolved, ['work']),
      options: Object.fromEntries(options.map(({ name, value }) => [name, value])),
      // A search that names none is Node's.
      ...(runtime !== 'node' && { runtime }),
      ...(device !== '' && { device }),
    };
    return {
      id: group.id,
      rows: group.rows,
      space: spaceOf(group, request.baseline, limits),
      baseline: request.baseline,
      start: benchmark.tuning?.start,
      compilesAhead: Boolean(benchmark.compileAhead && benchmark.tuning?.sharesSetUp),
      seed: resolved.seed,
      settings,
    };
  });
}
