import type { Tuning } from '../../api/benchmark.js';
import type { Axis } from '../../api/matrix.js';
import type { Params } from '../../api/params.js';
import { messageOf, UsageError } from '../../base/errors.js';
import { groupBy } from '../../base/group-by.js';
import type { Specialization } from '../../plan/specialization.js';
import { byId } from '../../results/model.js';
import { idOf, isInFull } from '../../results/names.js';
import { type Ranges, readRanges } from './ranges.js';
import { importance } from './score.js';
import type { WeightedRow } from './search.js';
import { paramsText } from './space.js';

/** The rows that share one winner. */
export interface Group {
  readonly id: string;
  /** One of its rows, for what they have in common. */
  readonly example: Specialization;
  readonly rows: readonly WeightedRow[];
  readonly ranges: Ranges;
  allows(params: Params, limits?: GPUSupportedLimits): boolean;
}

/** A row's id without the axes that vary within a group, which are all but the compile-time ones. */
function groupIdOf({ id, meta, axes, size }: Specialization): string {
  const varying = axes.filter(({ mark }) => mark !== 'ct').map(({ name }) => name);
  if (size !== undefined) varying.push('size');
  const fixed = Object.entries(meta).filter(([key]) => !varying.includes(key));
  return idOf({ ...Object.fromEntries(fixed), algo: meta.algo }, isInFull({ id, meta }));
}

function weightOf({ axes, point }: Specialization): number {
  const position = ({ name, values }: Axis): number => values.findIndex((value) => value === point[name]);
  return axes
    .filter(({ mark }) => mark === 'io')
    .reduce((weight, axis) => weight * importance(position(axis), axis.values.length), 1);
}

function makeGroup(id: string, members: Specialization[]): Group {
  const tunings = [...new Set(members.map(({ benchmark }) => benchmark.tuning as Tuning))];
  const declared = [...new Set(tunings.map(({ ranges }) => ranges))];
  const [ranges, ...others] = declared.map((each) => readRanges(each, id)) as [Ranges, ...Ranges[]];
  if (others.some((other) => JSON.stringify(other) !== JSON.stringify(ranges))) {
    throw new UsageError(`The rows of ${id} declare different ranges. Mark the axis that they depend on with ct().`);
  }
  return {
    id,
    example: members[0] as Specialization,
    rows: members.map((member) => ({ id: member.id, weight: weightOf(member) })),
    ranges,
    allows: (params, limits) => {
      try {
        return tunings.every((tuning) => !tuning.allow || tuning.allow(params, limits));
      } catch (error) {
        const hint = limits ? '' : ' Without a GPU, it is given no limits.';
        throw new UsageError(`tuning.allow of ${id} threw for ${paramsText(params)}: ${messageOf(error)}.${hint}`);
      }
    },
  };
}

/** The groups of the rows that can be tuned, sorted by id. */
export function groupsOf(rows: readonly Specialization[]): Group[] {
  // A tuned file holds the rows of a group by id.
  const tunable = rows.filter(({ benchmark }) => benchmark.tuning).sort(byId);
  return [...groupBy(tunable, groupIdOf)].map(([id, each]) => makeGroup(id, each)).sort(byId);
}

/** Why a group's kernel cannot take these parameters, as the end of a sentence. They may lie outside its ranges. */
export function paramsProblem(group: Group, params: Params, limits?: GPUSupportedLimits): string | undefined {
  const given = Object.keys(params);
  if (given.length === 0) return undefined;
  const labels = Object.keys(group.ranges);
  const known = `The parameters of ${group.id} are ${labels.join(', ')}`;
  const unknown = given.find((label) => !labels.includes(label));
  if (unknown !== undefined) return `has the unknown key ${JSON.stringify(unknown)}. ${known}`;
  const missing = labels.find((label) => !given.includes(label));
  if (missing !== undefined) return `lacks the key ${JSON.stringify(missing)}. ${known}`;
  return group.allows(params, limits) ? undefined : `is a combination that the constraints of ${group.id} rule out`;
}
