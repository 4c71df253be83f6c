// The stable merge of four sorted runs.

// Where each run goes on, once their merge has filled the places from `begins.x` up to `position`. With `left` places to
// fill, the least of the runs' items at `stride` is among them, and so are those before it.
fn split_four(begins: vec4u, ends: vec4u, position: u32) -> vec4u {
  var next = begins;
  var left = position - next.x;
  while (left > 0u) {
    let stride = 1u << pb_highest_bit((left + 3u) / 4u);
    let at = next + stride - 1u;
    let real = at < ends;
    var a = run_key(at.x, real.x);
    let b = run_key(at.y, real.y);
    var c = run_key(at.z, real.z);
    let d = run_key(at.w, real.w);
    var least = vec2u(0u, 2u);
    if (precedes_if(real.x & real.y, b, a) | !real.x) {
      a = b;
      least.x = 1u;
    }
    if (precedes_if(real.z & real.w, d, c) | !real.z) {
      c = d;
      least.y = 3u;
    }
    let takes_c = precedes_if(any(real.xy) & any(real.zw), c, a) | !any(real.xy);
    next += stride * vec4u(vec4u(0u, 1u, 2u, 3u) == vec4u(select(least.x, least.y, takes_c)));
    left -= stride;
  }
  return next;
}

// Merges the slots of the runs that start at `starts` and lie `shifts` further on. The threads that the first two do not
// need merge the other two, so `count` must leave one thread spare.
fn merge_four(starts: vec4u, count: u32, shifts: vec4u) {
  let first = min(thread, THREADS - 1u) * ITEMS;
  let unused = (starts.z + ITEMS - 1u) / ITEMS * ITEMS - starts.z;
  let is_early = first < starts.z;
  let runs = select(vec3u(starts.zw, count) + unused, starts.xyz, is_early);
  merge_shifted(runs.x, runs.y, runs.z, first, select(shifts.zw - unused, shifts.xy, is_early));
  merge_shifted(0u, starts.z, count, first, vec2u(0u, unused));
}
