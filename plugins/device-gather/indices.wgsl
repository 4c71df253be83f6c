// Writes one chunk of a permutation, into a vector of zeros.

struct Job {
  shuffle: vec3u,
  // The index of the chunk's first element, its elements, and the words of each.
  first: u32,
  length: u32,
  words: u32,
}

@group(0) @binding(0) var<storage, read_write> chunk: array<u32>;
@group(0) @binding(1) var<storage> job: Job;

@compute @workgroup_size(256)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let item = thread_number(workgroup, grid, thread);
  if (item < job.length) {
    chunk[item * job.words] = shuffled(job.first + item, job.shuffle);
  }
}
