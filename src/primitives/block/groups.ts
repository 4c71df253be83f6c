import type { ElementType } from '../../elements/element-type.js';
import { scalarParts } from '../../elements/words.js';
import { type Part, part, verbatim } from '../codegen/part.js';
import type { Groups } from '../tuning/traits.js';
import source from './groups.wgsl';

const BY_INDEX = `fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {`;

const BY_SUBGROUP = `@subgroup_size(LANES)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(subgroup_id) subgroup: u32,
  @builtin(subgroup_invocation_id) invocation: u32,
) {
  let index = subgroup * LANES + invocation;`;

/** The entry point, and `thread`, `group` and `lane`. */
export function threadGroups({ kind, threads, lanes }: Groups): Part {
  const main = `@compute @workgroup_size(THREADS) ${kind === 'requested' ? BY_SUBGROUP : BY_INDEX}
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}`;
  const extensions = { portable: [], fixed: ['subgroups'], requested: ['subgroups', 'subgroup_size_control'] }[kind];
  const directives = extensions.map((name) => `enable ${name};`);
  return part(source, { constants: { THREADS: threads, LANES: lanes }, needs: [{ ...verbatim(main), directives }] });
}

/** `NAME(value, source)` gives the value of the lane `source` in this group. All threads must call it together. */
export function shuffle(name: string, type: ElementType, groups: Groups): Part {
  const carrier = type.wgsl.type;
  const head = `fn ${name}(value: ${carrier}, source: u32) -> ${carrier}`;
  const moves = scalarParts(type).map(({ path }) => `moved${path} = subgroupShuffle(value${path}, source);`);
  const throughMemory = `var<workgroup> ${name}_lanes: array<${carrier}, THREADS>;
${head} {
  ${name}_lanes[thread] = value;
  workgroupBarrier();
  let moved = ${name}_lanes[group * LANES + source];
  workgroupBarrier();
  return moved;
}`;
  const direct = `${head} { var moved: ${carrier}; ${moves.join(' ')} return moved; }`;
  return verbatim(groups.kind === 'portable' ? throughMemory : direct, threadGroups(groups));
}
