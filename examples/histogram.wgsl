// Two ways to count keys below 256. Any number of workgroups covers the keys.

@group(0) @binding(0) var<storage, read> keys: array<u32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>, 256>;

var<workgroup> own_bins: array<atomic<u32>, 256>;

@compute @workgroup_size(256)
fn global(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = id.x; index < arrayLength(&keys); index += groups.x * 256) {
    atomicAdd(&bins[keys[index]], 1);
  }
}

@compute @workgroup_size(256)
fn local(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = id.x; index < arrayLength(&keys); index += groups.x * 256) {
    atomicAdd(&own_bins[keys[index]], 1);
  }
  // After the barrier the workgroup's counts are final, and each thread hands one on.
  workgroupBarrier();
  let bin = id.x % 256;
  atomicAdd(&bins[bin], atomicLoad(&own_bins[bin]));
}
