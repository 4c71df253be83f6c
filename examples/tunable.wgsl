// Doubles every word. `primbench tune` reads these two lines:
// %RANGE% THREADS tpb 32:512:32
// %RANGE% ITEMS_PER_THREAD ipt 1:8:1

override THREADS: u32;
override ITEMS_PER_THREAD: u32;

@group(0) @binding(0) var<storage, read> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let tile = (group.y * groups.x + group.x) * THREADS * ITEMS_PER_THREAD;
  for (var item = 0u; item < ITEMS_PER_THREAD; item++) {
    let index = tile + item * THREADS + thread;
    if (index < arrayLength(&input)) {
      output[index] = 2 * input[index];
    }
  }
}
