// The totals up to each item of a pack, or before it if `exclusive`, for an operator on values that have an f64. At each bit of
// `heads` the total starts again, from `start` or else from nothing. `may_be_near` says that there are none.
fn running_totals(before: Total, items: array<Total, PACK>, exclusive: bool, may_be_near: bool, heads: u32, has_start: bool, start: Total) -> array<Total, PACK> {
  if (IS_SUM && may_be_near && stays_near(before, items)) {
    return sums_near(before, items, exclusive);
  }
  // So that a kernel has only STRIDE copies of the operator, the items move up through their array and the totals follow
  // them in. An index that varies would keep both out of registers.
  var ring = items;
  var total = before;
  for (var done = 0u; done < PACK; done += STRIDE) {
    for (var j = 0u; j < STRIDE; j++) { // unrolled
      let is_head = ((heads >> done) & (1u << j)) != 0u;
      var earlier = total;
      if (is_head & has_start) {
        earlier = start;
      }
      total = combine_items(earlier, ring[j]);
      if (is_head & !has_start) {
        total = ring[j];
      }
      ring[j] = total;
      if (exclusive) {
        ring[j] = earlier;
      }
    }
    let turned = ring;
    for (var j = 0u; j < PACK; j++) { // unrolled
      ring[j] = turned[(j + STRIDE) % PACK];
    }
  }
  return ring;
}

// Whether up to 16 items are too small to change the exponent of the sum before them, as most are in a long scan.
fn stays_near(before: vec2u, items: array<vec2u, PACK>) -> bool {
  var greatest = 0u;
  for (var j = 0u; j < PACK; j++) { // unrolled
    greatest = max(greatest, items[j].y & 0x7ff00000u);
  }
  let exponent = before.y & 0x7ff00000u;
  // More than all items together, in units of the high word.
  let reach = (0x2000000u >> min((exponent - min(greatest, exponent)) >> 20u, 31u)) + 2u;
  let fraction = before.y & 0xfffffu;
  return (exponent - 0x08000000u < 0x77f00000u) & (fraction >= reach) & (fraction + reach <= 0xfffffu);
}

// The carries out of each bit, where `a`, `b` and perhaps 1 add up to `sum`.
fn pb_carries(a: u32, b: u32, sum: u32) -> u32 {
  return (a & b) | ((a | b) & ~sum);
}

// Each such item is rounded to the sum's last place, and added to its bits.
fn sums_near(before: vec2u, items: array<vec2u, PACK>, exclusive: bool) -> array<vec2u, PACK> {
  var sums = items;
  var sum = before;
  for (var j = 0u; j < PACK; j++) { // unrolled
    let exponent = items[j].y & 0x7ff00000u;
    let high = (items[j].y & 0xfffffu) | 0x100000u;
    let gap = min(((before.y & 0x7ff00000u) - exponent) >> 20u, 63u);
    let factor = 2u << (~gap & 31u);
    let shifted = vec3u(items[j].x * factor, (items[j].x >> (gap & 31u)) + high * factor, high >> (gap & 31u));
    let parts = select(shifted, vec3u(shifted.yz, 0u), gap >= 32u);
    let sign = bitcast<u32>(bitcast<i32>(items[j].y ^ before.y) >> 31u);
    // To subtract is to add the complement and 1. The highest bit that was cut off rounds.
    let added = parts.yz ^ vec2u(sign);
    let earlier = sum;
    let low = sum.x + added.x + ((parts.x ^ sign) >> 31u);
    sum = vec2u(low, sum.y + added.y + (pb_carries(sum.x, added.x, low) >> 31u));
    sums[j] = select(sum, earlier, exclusive);
  }
  return sums;
}
