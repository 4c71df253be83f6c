// Works round the faults of FXC, the older compiler of Direct3D.
import { closingBrace } from './trim.js';

/**
 * FXC keeps a barrier only if the code just before it and just after it share a workgroup
 * variable. So it drops all three of `a = …; barrier; b = …; barrier; … = a; barrier; … = b`.
 *
 * This puts an access to `pb_kept` before each barrier, in a branch that is hardly ever taken, and so keeps all but the
 * last. One after each too would make FXC refuse some loops. A uniform load has barriers inside, so it gets two more.
 * FXC would drop accesses that nothing depends on, so the kernel ends with a store for when `pb_kept` is not zero.
 */
function withKeptBarriers(code: string): string {
  const [, parameter, output, type] = /pb_Parameters { (\w+).*?read_write> (\w+): array<(\w+)/s.exec(code) ?? [];
  if (!output || !/workgroup[BU]/.test(code)) return code;
  const store = type === 'atomic' ? `atomicStore(&${output}[0], 0u)` : `${output}[0] = ${type}()`;
  const kept = code
    .replaceAll('workgroupBarrier', 'pb_barrier')
    .replace(/.*workgroupUniformLoad\(/g, 'pb_barrier(); pb_barrier(); $&')
    // After a shuffle that stores the same large value again, it would drop every barrier.
    .replaceAll('_lanes[thread', '$& + pb_seen');
  const start = kept.indexOf('{', kept.indexOf('fn main(')) + 1;
  const end = closingBrace(kept, start) - 1;
  // After a loop whose length varies, it takes the parameters to vary, and would refuse a barrier that depends on them.
  const main = `let pb_copy = parameters;${kept.slice(start, end).replaceAll('parameters.', 'pb_copy.')}`;
  return `${kept.slice(0, start)}${main}if (pb_seen != 0u) { ${store}; }${kept.slice(end)}
var<workgroup> pb_kept: atomic<u32>;
var<private> pb_seen: u32;
fn pb_barrier() { if (parameters.${parameter} == 0xffffffffu) { pb_seen |= atomicLoad(&pb_kept); } workgroupBarrier(); }`;
}

export function forFxc(code: string): string {
  const reworded = code
    // Where it sees that `x` is odd, it takes `x % 4` for 1 in an index or a product. It gets these forms right.
    .replace(/\[(\w+) % (4u|ROW)]/g, '[$1 - $1 / $2 * $2]')
    .replace('(skip & 3u)', 'skip % 4u')
    .replaceAll('% 4u * 8u', '* 8u % 32u')
    // With its early returns, it takes what `open_tile` gives for uninitialised, and refuses the barriers that follow.
    .replace('-> Opened {', '$& var has_work = true;')
    .replaceAll('return Opened();', 'has_work = false;')
    .replace(/(request_states\(tile\);)\s*return Opened\(true/, 'if (has_work) { $1 } return Opened(has_work');
  return withKeptBarriers(reworded);
}
