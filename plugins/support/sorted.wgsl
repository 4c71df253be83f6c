// Makes a sort's input and checks its output. An item is a function of its index, so no kernel reads the input.

struct Job {
  input_order: vec2u,
  // 0 writes the items, 1 compares them with those that `order` names, and 2 proves `order`.
  task: u32,
  // The positions to do, and those at which the two chunks start.
  first: u32,
  end: u32,
  items_first: u32,
  order_first: u32,
  // The entry of `order` before its chunk, and the number of segments.
  entry_before: u32,
  segments: u32,
  // An item has `size` bytes, and each bit is the AND of `draws` random ones. `kind` is unsigned, signed or float.
  size: u32,
  kind: u32,
  draws: u32,
  salt: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage, read_write> items: array<u32>;
@group(0) @binding(2) var<storage> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> first_wrong: atomic<u32>;
@group(0) @binding(4) var<storage> offsets: array<u32>;

fn entry(position: u32) -> u32 {
  if (position < job.order_first) {
    return job.entry_before;
  }
  return order[position - job.order_first];
}

// The start and the end of the segment that has a position.
fn segment_of(position: u32) -> vec2u {
  var low = 0u;
  for (var step = 1u << 30u; step > 0u; step /= 2u) {
    if (low + step < job.segments && offsets[low + step] <= position) {
      low += step;
    }
  }
  return vec2u(offsets[low], offsets[low + 1u]);
}

// Entries that are indices of their segment and rise by (key, index) all differ. So they are a permutation, and the one
// stable order.
fn is_in_order(position: u32) -> bool {
  let segment = segment_of(position);
  let is_within = entry(position) >= segment.x && entry(position) < segment.y;
  if (position == segment.x || !is_within) {
    return is_within;
  }
  let comparison = compare(item(entry(position - 1u)), item(entry(position)));
  return comparison < 0 || (comparison == 0 && entry(position - 1u) < entry(position));
}

// A thread has four items, and so whole words. Those that it writes start at zero.
@compute @workgroup_size(256)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let first = job.first + 4u * thread_number(workgroup, grid, thread);
  for (var position = first; position < min(first + 4u, job.end); position++) {
    var is_right = true;
    if (job.task == 0u) {
      store(position, item(position));
    } else if (job.task == 1u) {
      is_right = all(stored(position) == item(entry(position)));
    } else {
      is_right = is_in_order(position);
    }
    if (!is_right) {
      atomicMin(&first_wrong, position);
    }
  }
}
