// The reference for which items stay: a mask for each 32, and a prefix sum over a tree with 64 children to a node.

struct Job {
  order: vec2u,
  step: u32,
  // Of items for marking, else of children.
  count: u32,
  salt: u32,
  // For runs: their greatest length.
  threshold: u32,
  keeps_first: u32,
  inverted: u32,
  stretch: u32,
}

const MARK = 0u;
const SUM_UP = 1u;
const MARK_RUNS = 3u;
const FAN_OUT = 64u;

@group(0) @binding(0) var<storage, read_write> children: array<u32>;
@group(0) @binding(1) var<storage, read_write> parents: array<u32>;
@group(0) @binding(2) var<storage> job: Job;

fn mark(block: u32) {
  var mask = select(0u, job.keeps_first, block == 0u);
  for (var bit = 0u; bit < min(32u, job.count - block * 32u); bit++) {
    mask |= (u32(draw(block * 32u + bit, job.salt, job.order) < job.threshold) ^ job.inverted) << bit;
  }
  children[block] = mask;
  parents[block] = countOneBits(mask);
}

fn mark_runs(stretch: u32) {
  if (stretch > (job.count - 1u) / job.stretch) {
    return;
  }
  let first = stretch * job.stretch;
  for (var head = first; head - first < min(job.stretch, job.count - first); head += 1u + draw(head, job.salt, RANDOM) % job.threshold) {
    children[head / 32u] |= 1u << (head % 32u);
    parents[head / 32u]++;
  }
}

@compute @workgroup_size(256)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let parent = thread_number(workgroup, grid, thread);
  if (parent >= arrayLength(&parents)) {
    return;
  }
  if (job.step == MARK) {
    mark(parent);
    return;
  }
  if (job.step == MARK_RUNS) {
    mark_runs(parent);
    return;
  }
  // On the way up a parent gets its children's sum. On the way down each child gets the sum of all before it.
  var sum = select(parents[parent], 0u, job.step == SUM_UP);
  for (var child = parent * FAN_OUT; child < min(job.count, (parent + 1u) * FAN_OUT); child++) {
    let own = children[child];
    if (job.step != SUM_UP) {
      children[child] = sum;
    }
    sum += own;
  }
  parents[parent] = sum;
}
