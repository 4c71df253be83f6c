// Makes the keys and checks a top k. A key is a function of its position, so no kernel reads the input.
//
// The results of a row must be its items, each before the next by key and then by index, so they all differ. If no more
// than k items of the row come up to the last of them, they are the top k.

struct Job {
  input_order: vec2u,
  // 0 writes the keys, 1 checks the results in turn, and 2 counts the items that come up to a row's last result.
  task: u32,
  // The positions to do, those at which the two chunks start, and the index before its chunk.
  first: u32,
  end: u32,
  items_first: u32,
  indices_first: u32,
  index_before: u32,
  row_length: u32,
  k: u32,
  // Whether the keys differ only in their lowest 8 bits.
  shares_high_bits: u32,
  size: u32,
  kind: u32,
  draws: u32,
  salt: u32,
}

struct Tally {
  last_index: u32,
  count: atomic<u32>,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage, read_write> items: array<u32>;
@group(0) @binding(2) var<storage> indices: array<u32>;
@group(0) @binding(3) var<storage, read_write> first_wrong: atomic<u32>;
@group(0) @binding(4) var<storage, read_write> tallies: array<Tally>;

fn key_at(row: u32, index: u32) -> vec4u {
  let position = row * job.row_length + index;
  if (job.shares_high_bits == 0u) {
    return item(position);
  }
  let first = item(0u);
  return vec4u((first.x & ~255u) | (word_at(position, job.salt, job.input_order) >> 24u), first.yzw);
}

fn comes_before(row: u32, a: u32, b: u32) -> bool {
  let comparison = compare(key_at(row, a), key_at(row, b));
  return comparison > 0 || (comparison == 0 && a < b);
}

fn index_at(position: u32) -> u32 {
  if (position < job.indices_first) {
    return job.index_before;
  }
  return indices[position - job.indices_first];
}

fn is_in_turn(position: u32) -> bool {
  let row = position / job.k;
  let index = index_at(position);
  if (position % job.k == job.k - 1u) {
    tallies[row].last_index = index;
  }
  let is_item = index < job.row_length && all(stored(position) == key_at(row, index));
  return is_item && (position % job.k == 0u || comes_before(row, index_at(position - 1u), index));
}

// A thread has four items, and so whole words.
@compute @workgroup_size(256)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let first = job.first + 4u * thread_number(workgroup, grid, thread);
  for (var position = first; position < min(first + 4u, job.end); position++) {
    let row = position / job.row_length;
    let index = position % job.row_length;
    if (job.task == 0u) {
      store(position, key_at(row, index));
    } else if (job.task == 1u) {
      if (!is_in_turn(position)) {
        atomicMin(&first_wrong, position);
      }
    } else if (!comes_before(row, tallies[row].last_index, index)) {
      if (atomicAdd(&tallies[row].count, 1u) == job.k) {
        atomicMin(&first_wrong, row);
      }
    }
  }
}
