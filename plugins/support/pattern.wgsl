// Writes or checks one word a thread. Every element is a row of a table, picked by a function of its index.

struct Job {
  order: vec2u,
  checks: u32,
  // The bytes of the chunk to cover, the index of the chunk's first element, and the chunk's place in `first_wrong`.
  begin: u32,
  end: u32,
  first: u32,
  slot: u32,
  element_size: u32,
  rows: u32,
  pick: u32,
  salt: u32,
  compacted: u32,
  threshold: u32,
  shuffle: vec3u,
}

const BY_FLAG = 1u;
const BY_RUN = 2u;
const BY_PAIR = 3u;

@group(0) @binding(0) var<storage, read_write> chunk: array<u32>;
@group(0) @binding(1) var<storage, read_write> first_wrong: array<atomic<u32>>;
@group(0) @binding(2) var<storage> table: array<u32>;
@group(0) @binding(3) var<storage> masks: array<u32>;
@group(0) @binding(4) var<storage> starts: array<u32>;
@group(0) @binding(5) var<storage> job: Job;

fn row_of(index: u32) -> u32 {
  if (job.rows == 1u) {
    return 0u;
  }
  var item = shuffled(index, job.shuffle);
  if (job.compacted != 0u) {
    item = kept_item(index);
  }
  if (job.pick == BY_FLAG) {
    return u32(is_kept(item));
  }
  if (job.pick == BY_RUN) {
    // Runs take even and odd rows in turn, and those differ.
    let run = kept_through(item);
    return (random_row(run, job.salt, job.rows, job.threshold, RANDOM) & ~1u) | (run & 1u);
  }
  if (job.pick == BY_PAIR) {
    let side = 1u << (firstTrailingBit(job.rows) / 2u);
    let before = random_row(item - 1u, job.salt, side, job.threshold, job.order);
    return random_row(item, job.salt, side, job.threshold, job.order) * side + before;
  }
  return random_row(item, job.salt, job.rows, job.threshold, job.order);
}

@compute @workgroup_size(256)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let word = job.begin / 4u + thread_number(workgroup, grid, thread);
  var expected = 0u;
  var covered = 0u;
  let step = min(job.element_size, 4u);
  for (var byte = max(job.begin, word * 4u); byte < min(job.end, word * 4u + 4u); byte += step) {
    let from_byte = row_of(job.first + byte / job.element_size) * job.element_size + byte % job.element_size;
    let mask = (0xffffffffu >> (32u - step * 8u)) << (byte % 4u * 8u);
    expected |= ((table[from_byte / 4u] >> (from_byte % 4u * 8u)) << (byte % 4u * 8u)) & mask;
    covered |= mask;
  }
  if (covered == 0u) {
    return;
  }

  if (job.checks == 0u) {
    chunk[word] = (chunk[word] & ~covered) | expected;
    return;
  }
  let wrong = (chunk[word] & covered) ^ expected;
  if (wrong != 0u && word * 4u < atomicLoad(&first_wrong[job.slot])) {
    atomicMin(&first_wrong[job.slot], word * 4u + firstTrailingBit(wrong) / 8u);
  }
}
