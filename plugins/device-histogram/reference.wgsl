// Counts the samples from their indices, so it reads no input. A thread takes STRETCH of them.

struct Job {
  rule: vec4u,
  order: vec2u,
  items: u32,
  scale: u32,
  // Samples from here on lie in no bin, or wrap around or overflow in the items' type.
  end: u32,
}

const STRETCH = 256u;

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let stretch = thread_number(workgroup, grid, thread);
  if (stretch > (job.items - 1u) / STRETCH) {
    return;
  }
  // Equal samples would queue at their bin, so those like the first are added at once.
  let first = sample_of(stretch * STRETCH, job.rule, job.order);
  var like_first = 0u;
  for (var step = 0u; step < min(STRETCH, job.items - stretch * STRETCH); step++) {
    let value = sample_of(stretch * STRETCH + step, job.rule, job.order);
    like_first += u32(value == first);
    if (value != first && value < job.end) {
      atomicAdd(&counts[value / job.scale], 1u);
    }
  }
  if (first < job.end) {
    atomicAdd(&counts[first / job.scale], like_first);
  }
}
