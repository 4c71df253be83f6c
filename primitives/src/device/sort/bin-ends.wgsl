// The inclusive sums of at most 65536 `counts`. For so few, each workgroup can afford to add up all earlier ones itself,
// and a page that sorts is spared the whole scan.
// `before` has those of earlier workgroups and then, for each 16 bins of this one, theirs.
var<workgroup> before: array<atomic<u32>, 17>;
var<workgroup> own: array<u32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) bin: vec3u, @builtin(local_invocation_index) thread: u32) {
  var sum = 0u;
  for (var first = thread; first < bin.x; first += LOADS * THREADS) {
    // Without a branch the loads overlap.
    for (var k = 0u; k < LOADS; k++) { // unrolled
      let earlier = first + k * THREADS;
      sum += select(0u, atomicLoad(&counts[min(earlier, bin.x)]), earlier < bin.x);
    }
  }
  atomicAdd(&before[0], sum);
  own[thread] = atomicLoad(&counts[bin.x]);
  atomicAdd(&before[1u + thread / 16u], own[thread]);
  workgroupBarrier();
  sum = 0u;
  for (var k = 0u; k < 16u; k++) {
    sum += select(0u, atomicLoad(&before[k]), k <= thread / 16u) + select(0u, own[thread / 16u * 16u + k], k <= thread % 16u);
  }
  atomicStore(&ends[bin.x], sum);
}
