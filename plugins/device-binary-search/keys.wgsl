// Writes one word of the items or the needles, or checks one word of the bounds. Every key stands for a whole number.
// The items are the even numbers from 0, each 2^shift times, so a needle's bounds follow from its number alone.

struct Job {
  task: u32,
  // The index of the chunk's first element, its elements, and the bytes of each.
  first: u32,
  length: u32,
  size: u32,
  is_float: u32,
  items: u32,
  shift: u32,
  salt: u32,
  // How far sorted needles are apart, or 0 for random ones.
  step: u32,
  is_upper: u32,
}

const ITEMS = 0u;
const BOUNDS = 2u;
const CHECK = 3u;

@group(0) @binding(0) var<storage, read_write> chunk: array<u32>;
@group(0) @binding(1) var<storage, read_write> first_wrong: atomic<u32>;
@group(0) @binding(2) var<storage> job: Job;

fn number_at(index: u32) -> u32 {
  if (job.task == ITEMS) {
    return 2u * (index >> job.shift);
  }
  let word = word_at(index, job.salt, RANDOM);
  let needle = select(index * job.step + word % job.step, word % (2u * job.items), job.step == 0u) >> job.shift;
  if (job.task < BOUNDS) {
    return needle;
  }
  return min(job.items, ((needle + 1u + job.is_upper) / 2u) << job.shift);
}

// A float's bits count up from those of a normal number.
fn word_of(number: u32, word: u32) -> u32 {
  if (job.is_float == 0u) {
    return select(0u, number, word == 0u);
  }
  if (job.size == 8u) {
    return select(0x3ff00000u + (number >> 8u), number << 24u, word == 0u);
  }
  return number + select(0x3f800000u, 0x400u, job.size == 2u);
}

@compute @workgroup_size(256)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let word = thread_number(workgroup, grid, thread);
  let end = min(4u * word + 4u, job.length * job.size);
  var expected = 0u;
  for (var byte = 4u * word; byte < end; byte += job.size) {
    expected |= word_of(number_at(job.first + byte / job.size), byte % job.size / 4u) << (byte % 4u * 8u);
  }
  if (4u * word >= end) {
    return;
  }
  if (job.task != CHECK) {
    chunk[word] = expected;
  } else if (chunk[word] != expected) {
    atomicMin(&first_wrong, job.first + 4u * word / job.size);
  }
}
