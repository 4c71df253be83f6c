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

const FLOAT = 2u;

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage, read_write> items: array<u32>;
@group(0) @binding(2) var<storage> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> first_wrong: atomic<u32>;
@group(0) @binding(4) var<storage> offsets: array<u32>;

// From -1024 to 1024 in steps of 2^-13. The arithmetic is exact, so every device gives the same bits.
fn float_of(random: u32) -> vec4u {
  let single = bitcast<u32>(f32(bitcast<i32>(random) >> 8u) / 8192.0);
  let sign_bit = single & 0x80000000u;
  let size = single & 0x7fffffffu;
  if (job.size == 4u || size == 0u) {
    return vec4u(single, 0u, 0u, 0u);
  }
  if (job.size == 2u) {
    return vec4u((sign_bit >> 16u) | ((size >> 13u) - (112u << 10u)), 0u, 0u, 0u);
  }
  return vec4u(size << 29u, sign_bit | ((size >> 3u) + (896u << 20u)), 0u, 0u);
}

fn item(index: u32) -> vec4u {
  var words = vec4u();
  for (var word = 0u; word * 4u < job.size && job.draws > 0u; word++) {
    words[word] = 0xffffffffu;
    for (var turn = 0u; turn < job.draws; turn++) {
      words[word] &= word_at(index, scramble(job.salt + 4u * turn + word), job.input_order);
    }
    // Words that rise are to give keys that rise: from the negative ones on, and by their high bits.
    if (job.input_order.y > 0u) {
      words[word] ^= u32(job.kind != 0u) << 31u;
      words[word] >>= select(32u - 8u * min(job.size, 4u), 0u, job.kind == FLOAT);
    }
  }
  if (job.kind == FLOAT) {
    return float_of(words.x);
  }
  return words & vec4u(0xffffffffu >> (32u - 8u * min(job.size, 4u)));
}

// -1, 0 or 1. No float here is a NaN or -0.
fn compare(a: vec4u, b: vec4u) -> i32 {
  let top = (job.size - 1u) / 4u;
  let negative = (vec2u(a[top], b[top]) >> vec2u((8u * job.size - 1u) % 32u)) * u32(job.kind != 0u);
  if (negative.x != negative.y) {
    return i32(negative.y) - i32(negative.x);
  }
  var result = 0;
  for (var word = 0u; word <= top; word++) {
    if (a[word] != b[word]) {
      result = select(1, -1, a[word] < b[word]);
    }
  }
  return select(result, -result, job.kind == FLOAT && negative.x == 1u);
}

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

fn stored(position: u32) -> vec4u {
  let byte = (position - job.items_first) * job.size;
  var words = vec4u();
  for (var word = 0u; word * 4u < job.size; word++) {
    words[word] = (items[byte / 4u + word] >> (byte % 4u * 8u)) & (0xffffffffu >> (32u - 8u * min(job.size, 4u)));
  }
  return words;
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
      let byte = (position - job.items_first) * job.size;
      let words = item(position);
      for (var word = 0u; word * 4u < job.size; word++) {
        items[byte / 4u + word] |= words[word] << (byte % 4u * 8u);
      }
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
