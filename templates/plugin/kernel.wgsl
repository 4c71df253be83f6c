override THREADS: u32;

@group(0) @binding(0) var<storage, read> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

// Doubles every item.
@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  // A dispatch of more than 65,535 workgroups is folded into rows.
  let index = id.y * groups.x * THREADS + id.x;
  if index < arrayLength(&output) {
    output[index] = 2 * input[index];
  }
}
