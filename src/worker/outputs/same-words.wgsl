// Notes whether two runs of words differ, and whether the first has any but zeros.
struct Found { difference: atomic<u32>, content: atomic<u32> }

@group(0) @binding(0) var<storage, read_write> found: Found;
@group(0) @binding(1) var<storage> ours: array<u32>;
@group(0) @binding(2) var<storage> theirs: array<u32>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
  var difference = 0u;
  var content = 0u;
  for (var at = id.x; at < arrayLength(&ours); at += 128 * grid.x) {
    difference |= ours[at] ^ theirs[at];
    content |= ours[at];
  }
  if (difference != 0u) { atomicStore(&found.difference, 1u); }
  if (content != 0u) { atomicStore(&found.content, 1u); }
}
