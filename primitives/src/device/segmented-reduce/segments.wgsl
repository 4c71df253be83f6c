// What the kernels for short and for long segments share. A dispatch has one stretch of the items, and counts them from
// `parameters.lead` on. Offsets that fall make an empty segment, and those outside the stretch stop at its ends.
fn bounds_of(segment: u32, count: u32) -> vec2u {
  let begin = min(begin_at(segment), count);
  return parameters.lead + vec2u(begin, clamp(end_at(segment), begin, count));
}

// How `threads` threads share `count` things from `first` on: this one's first, its step, and its end. If their order
// matters, each has consecutive ones. Otherwise neighbours have neighbouring ones, which load quicker.
fn share_of(first: u32, count: u32, member: u32, threads: u32) -> vec3u {
  if (COMMUTES) {
    return vec3u(first + member, threads, first + count);
  }
  let each = (count + threads - 1u) / threads;
  return vec3u(first + min(member * each, count), 1u, first + min((member + 1u) * each, count));
}

// A bit for each item of a pack that lies within `bounds`. The pack must reach them, unless it is short.
fn real_within(bounds: vec2u, pack: u32) -> u32 {
  if (PACK > 4u) {
    return pb_low_bits(bounds.y - pack * PACK) & ~pb_low_bits(bounds.x - min(bounds.x, pack * PACK));
  } else {
    var real = 0u;
    for (var j = 0u; j < PACK; j++) { // unrolled
      real |= select(0u, 1u << j, pack * PACK + j - bounds.x < bounds.y - bounds.x);
    }
    return real;
  }
}

// The total of this thread's share of the items within `bounds`.
fn share_of_items(bounds: vec2u, member: u32, threads: u32) -> Value {
  let packs = select(0u, (bounds.y + PACK - 1u) / PACK - bounds.x / PACK, bounds.x < bounds.y);
  let share = share_of(bounds.x / PACK, packs, member, threads);
  var total = identity();
  for (var first = share.x; first < share.z; first += ROUNDS * share.y) {
    for (var k = 0u; k < ROUNDS; k++) { // unrolled
      tile_packs[k] = input_load(min(first + k * share.y, share.z - 1u));
    }
    var packs: array<array<Value, PACK>, ROUNDS>;
    for (var k = 0u; k < ROUNDS; k++) { // unrolled
      let pack = first + k * share.y;
      let real = real_within(bounds, pack);
      if (SUMS_ROUNDS) {
        packs[k] = real_values(tile_packs[k], pack, select(0u, real, COMMUTES || pack < share.z), false);
      } else if (PACK > 4u && pack < share.z && (~real << (32u - PACK)) == 0u) {
        total = combine(total, pack_total(real_values(tile_packs[k], pack, real, true)));
      } else if (pack < share.z) {
        total = combine(total, pack_total(real_values(tile_packs[k], pack, real, false)));
      }
    }
    if (SUMS_ROUNDS) {
      total = combine(total, rounds_sum(packs));
    }
  }
  return total;
}
