// The reference for sums. Every item is a whole number of units, so its exact running total is an integer of 64 bits.
// A thread takes one block of items, one after the other, or one total.

struct Job {
  task: u32,
  // The index of the chunk's first element, and of the first after it.
  first: u32,
  end: u32,
  salt: u32,
  threshold: u32,
  exclusive: u32,
  // The items, and their runs if they have any.
  items: u32,
  runs: u32,
  // An item has `fields` scalars of `size` bytes. Field f holds 2^f times the units.
  size: u32,
  fields: u32,
  // For floats: the bits of the fraction, the biased exponent of one unit, and the bits that must be right.
  fraction_bits: u32,
  unit_exponent: u32,
  right_bits: u32,
  // The item whose total is wanted in the verdict.
  reported: u32,
}

struct Verdict {
  total: vec2u,
  first_wrong: atomic<u32>,
}

const BLOCK = 1024u;
const TOTAL_BLOCKS = 0u;
const CHECK_SCAN = 1u;
const CHECK_RUNS = 2u;
// The last task checks the totals of segments.

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> units_by_row: array<u32>;
// TOTAL_BLOCKS puts each block's total here. For the other tasks it has the total before each block.
@group(0) @binding(2) var<storage, read_write> blocks: array<vec2u>;
@group(0) @binding(3) var<storage> output: array<u32>;
@group(0) @binding(4) var<storage, read_write> verdict: Verdict;
@group(0) @binding(5) var<storage> masks: array<u32>;
// For segments: their offsets.
@group(0) @binding(6) var<storage> starts: array<u32>;

fn shifted(x: vec2u, left: i32) -> vec2u {
  var moved = x;
  for (var done = 0; done < abs(left); done += 16) {
    let bits = u32(min(abs(left) - done, 16));
    let up = vec2u(moved.x << bits, (moved.y << bits) | (moved.x >> (32u - bits)));
    let down = vec2u((moved.x >> bits) | (moved.y << (32u - bits)), moved.y >> bits);
    moved = select(down, up, left > 0);
  }
  return moved;
}

fn is_below(a: vec2u, b: vec2u) -> bool {
  return a.y < b.y || (a.y == b.y && a.x < b.x);
}

fn minus(a: vec2u, b: vec2u) -> vec2u {
  return a - b - vec2u(0u, u32(a.x < b.x));
}

fn is_near(bits: vec2u, exact: vec2u) -> bool {
  if (all(bits == vec2u())) {
    return all(exact == vec2u());
  }
  // With a sign bit the exponent is too large. An infinity or a NaN is far from any total, or is refused here too.
  let exponent = shifted(bits, -i32(job.fraction_bits)).x;
  if (exponent - job.unit_exponent >= 63u) {
    return false;
  }
  let significand = bits ^ shifted(vec2u(exponent ^ 1u, 0u), i32(job.fraction_bits));
  let left = i32(exponent - job.unit_exponent) - i32(job.fraction_bits);
  let units = shifted(significand, left);
  let low = select(exact, units, is_below(units, exact));
  let high = select(units, exact, is_below(units, exact));
  let error = minus(high, low);
  return all(shifted(units, -left) == significand) && !is_below(shifted(exact, -i32(job.right_bits)), error);
}

fn is_right(byte: u32, exact: vec2u) -> bool {
  let mask = 0xffffffffu >> (32u - 8u * min(job.size, 4u));
  var words = vec4u((output[byte / 4u] >> (byte % 4u * 8u)) & mask, 0u, 0u, 0u);
  for (var word = 1u; word < job.size / 4u; word++) {
    words[word] = output[byte / 4u + word];
  }
  if (job.fraction_bits > 0u) {
    return is_near(words.xy, exact);
  }
  return all(words == vec4u(exact.x & mask, select(0u, exact.y, job.size > 4u), 0u, 0u));
}

fn judge(index: u32, exact: vec2u) {
  for (var field = 0u; field < job.fields; field++) {
    if (!is_right(((index - job.first) * job.fields + field) * job.size, shifted(exact, i32(field)))) {
      atomicMin(&verdict.first_wrong, index);
    }
  }
  if (index == job.reported) {
    verdict.total = exact;
  }
}

fn with_items(before: vec2u, first: u32, end: u32) -> vec2u {
  var total = before;
  for (var item = first; item < end; item++) {
    let units = units_by_row[random_row(item, job.salt, arrayLength(&units_by_row), job.threshold, RANDOM)];
    total.x += units;
    total.y += u32(total.x < units);
  }
  return total;
}

fn units_before(item: u32) -> vec2u {
  return with_items(blocks[item / BLOCK], item - item % BLOCK, item);
}

fn units_between(first: u32, end: u32) -> vec2u {
  if (end - first <= BLOCK) {
    return with_items(vec2u(), first, end);
  }
  return minus(units_before(end), units_before(first));
}

// `blocks` starts with the initial value, and so does each run.
fn check_scan(block: u32) {
  let first = block * BLOCK;
  var total = blocks[block];
  if (job.runs > 0u) {
    total = minus(total, minus(units_before(kept_item(kept_through(first) - 1u)), blocks[0]));
  }
  for (var item = first; item - first < BLOCK && item < job.end; item++) {
    let before = select(total, blocks[0], job.runs > 0u && is_kept(item));
    total = with_items(before, item, item + 1u);
    if (item >= job.first) {
      judge(item, select(total, before, job.exclusive != 0u));
    }
  }
}

@compute @workgroup_size(256)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let step = select(1u, BLOCK, job.task <= CHECK_SCAN);
  let index = job.first / step + thread_number(workgroup, grid, thread);
  if (index > (job.end - 1u) / step) {
    return;
  }
  if (job.task == TOTAL_BLOCKS) {
    blocks[index] = with_items(vec2u(), index * BLOCK, index * BLOCK + min(BLOCK, job.end - index * BLOCK));
  } else if (job.task == CHECK_SCAN) {
    check_scan(index);
  } else if (job.task == CHECK_RUNS) {
    judge(index, units_between(kept_item(index), select(kept_item(min(index + 1u, job.runs - 1u)), job.items, index + 1u == job.runs)));
  } else {
    judge(index, units_between(starts[index], starts[index + 1u]));
  }
}
