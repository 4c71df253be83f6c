// The inclusive sums of at most 65536 `counts`. For so few, each workgroup can afford to add up all earlier ones itself,
// and a page that sorts is spared the whole scan.
var<workgroup> before: atomic<u32>;
var<workgroup> own: array<u32, 256>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) bin: vec3u, @builtin(local_invocation_index) thread: u32) {
  var sum = 0u;
  for (var earlier = thread; earlier < bin.x; earlier += 256u) {
    sum += atomicLoad(&counts[earlier]);
  }
  atomicAdd(&before, sum);
  own[thread] = atomicLoad(&counts[bin.x]);
  workgroupBarrier();
  sum = atomicLoad(&before);
  for (var other = 0u; other <= thread; other++) {
    sum += own[other];
  }
  atomicStore(&ends[bin.x], sum);
}
