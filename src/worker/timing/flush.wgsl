@group(0) @binding(0) var<storage, read_write> lines: array<vec4u>;

// Evicts the cache by writing more than it holds.
@compute @workgroup_size(256)
fn flush(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let index = id.y * groups.x * 256u + id.x;
  if (index < arrayLength(&lines)) {
    lines[index] = vec4u();
  }
}

// Writes the same buffer, which makes Dawn put a barrier between the flush and all that follows.
@compute @workgroup_size(1)
fn fence() {
  lines[0] = vec4u();
}
