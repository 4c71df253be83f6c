// How many items a dispatch works on: the host's number, or fewer if the call has a `deviceCount`.
import { type Part, verbatim } from '../codegen/part.js';
import type { Program } from '../codegen/program.js';
import { readItems } from '../codegen/read.js';
import type { Limit } from '../codegen/shape.js';
import { singleSite } from '../codegen/site.js';

const FROM_HOST = `fn count_items() -> u32 { return parameters.count; }
fn count_uniformly(thread: u32) -> u32 { return parameters.count; }`;

/** `NAME(index)` reads an integer of any type as a position within the dispatch, or as the nearer of its ends. */
export function positionIn(program: Program, name: string, { operand, start }: Limit): Part {
  const site = singleSite(program, 'index');
  const { type } = operand;
  const value = readItems(site, operand)(0);
  const [low, high] = [program.word(start), program.word(start + 1)];
  const ofWord = `let limit = u32(max(${value}, 0));
  return select(min(limit - min(limit, ${low}), parameters.count), 0u, ${high} != 0u);`;
  const ofMore = `let limit = pb_${type.name}_to_wide(${value});
  let start = vec4u(${low}, ${high}, 0u, 0u);
  if (${type.wgsl.less}(${value}, ${type.wgsl.type}()) || pb_wide_less(limit, start)) { return 0u; }
  let left = pb_wide_add(limit, pb_wide_negate(start));
  return select(min(left.x, parameters.count), parameters.count, any(left.yzw != vec3u()));`;
  return verbatim(`fn ${name}(index: u32) -> u32 {\n${site.body}\n  ${type.size > 4 ? ofMore : ofWord}\n}`);
}

const FROM_DEVICE = `fn count_items() -> u32 { return limit_at(0u); }
var<workgroup> pb_shared_count: u32;
fn count_uniformly(thread: u32) -> u32 {
  if (thread == 0u) { pb_shared_count = count_items(); }
  return workgroupUniformLoad(&pb_shared_count);
}`;

/** `count_items()`, and `count_uniformly(thread)` for a kernel whose barriers depend on the count. */
export function itemCount(program: Program, limit: Limit | undefined): Part {
  return limit ? verbatim(FROM_DEVICE, positionIn(program, 'limit_at', limit)) : verbatim(FROM_HOST);
}
