// Random scalars, as up to four words. The kernel declares the chunk `items`, and a `job` with the members used here.

const FLOAT = 2u;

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

fn stored(position: u32) -> vec4u {
  let byte = (position - job.items_first) * job.size;
  var words = vec4u();
  for (var word = 0u; word * 4u < job.size; word++) {
    words[word] = (items[byte / 4u + word] >> (byte % 4u * 8u)) & (0xffffffffu >> (32u - 8u * min(job.size, 4u)));
  }
  return words;
}

// The item's bytes must be zero, and no other thread may write to its words.
fn store(position: u32, words: vec4u) {
  let byte = (position - job.items_first) * job.size;
  for (var word = 0u; word * 4u < job.size; word++) {
    items[byte / 4u + word] |= words[word] << (byte % 4u * 8u);
  }
}
