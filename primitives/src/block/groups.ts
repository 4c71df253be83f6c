import { type Part, part, verbatim } from '../codegen/part.js';
import type { ElementType } from '../elements/element-type.js';
import { scalarParts } from '../elements/words.js';
import type { Groups } from '../tuning/traits.js';
import source from './groups.wgsl';
import portableSums from './sums-portable.wgsl';
import subgroupSums from './sums-subgroup.wgsl';

/** The entry point, and `thread`, `group` and `lane`. */
export function threadGroups({ kind, threads, lanes }: Groups): Part {
  const isNumbered = kind === 'full' || kind === 'requested';
  // A compiler keeps a broadcast value once for all lanes, and the mask lets it drop checks on indices.
  const mask = 2 ** Math.ceil(Math.log2(threads / lanes)) - 1;
  // Where any threads may share a subgroup, each subgroup draws a number, and its threads take theirs from that.
  const numbering = `subgroup_invocation_id) index: u32) {
  if (index == 0u) { group = atomicAdd(&groups_numbered, 1u); }
  group = subgroupBroadcastFirst(group) & ${mask}u;
  thread = group * LANES + index % LANES;`;
  const byIndex = `local_invocation_index) index: u32) {
  thread = index;
  group = ${kind === 'portable' ? 'index / LANES' : `subgroupBroadcastFirst(index / LANES) & ${mask}u`};`;
  const main = `@compute @workgroup_size(THREADS) ${kind === 'requested' ? '@subgroup_size(LANES) ' : ''}fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(${isNumbered ? numbering : byIndex}
  lane = index % LANES;
  work(workgroup.x);
}`;
  const directives = kind === 'portable' ? [] : ['enable subgroups;'];
  if (kind === 'requested') directives.push('enable subgroup_size_control;');
  return part(source, { constants: { THREADS: threads, LANES: lanes }, needs: [{ ...verbatim(main), directives }] });
}

/**
 * `scan_counts(count)`, which sums over the lanes of a group. Only the first `threads` have counts other than 0.
 * Shuffles are quicker, but cost a sort registers.
 */
export function laneSums(groups: Groups, { byShuffles = false, threads = groups.threads } = {}): Part {
  const constants = { BY_SHUFFLES: byShuffles, STEPS: Math.log2(groups.lanes), COUNTING_THREADS: threads };
  return part(groups.kind === 'portable' ? portableSums : subgroupSums, { constants, needs: [threadGroups(groups)] });
}

/** `uniform_NAME()` waits for all threads and gives the workgroup's atomic `NAME`, so that barriers may depend on it. */
export function uniformly(name: string, { kind }: Groups): Part {
  if (kind !== 'portable') return verbatim(`fn uniform_${name}() -> u32 { return workgroupUniformLoad(&${name}); }`);
  // Deno's compiler takes no atomic there. It has no subgroups either.
  return verbatim(`var<workgroup> plain_${name}: u32;
fn uniform_${name}() -> u32 {
  workgroupBarrier();
  if (thread == 0u) { plain_${name} = atomicLoad(&${name}); }
  return workgroupUniformLoad(&plain_${name});
}`);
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
