// Bins of equal width. An item is a whole number of units from the lower bound, and the bin is that distance times the
// bins over the range, rounded down. An estimate is never too high, and the exact remainder corrects it.

// Modulo 2^(32 * WORDS), which holds any such remainder.
alias Units = array<u32, WORDS>;

fn minus(a: Units, b: Units) -> Units {
  var result: Units;
  var borrow = false;
  for (var w = 0u; w < WORDS; w++) { // unrolled
    result[w] = a[w] - b[w] - u32(borrow);
    borrow = (a[w] < b[w]) | (borrow & (a[w] == b[w]));
  }
  return result;
}

fn times(a: Units, factor: u32) -> Units {
  var result: Units;
  var carry = 0u;
  for (var w = 0u; w < WORDS; w++) { // unrolled
    result[w] = a[w] * factor + carry;
    // WGSL has no wider product, so its high word comes from halves.
    let low = (a[w] & 0xffffu) * (factor & 0xffffu);
    let middle = (a[w] >> 16u) * (factor & 0xffffu) + (low >> 16u);
    let other = (a[w] & 0xffffu) * (factor >> 16u) + (middle & 0xffffu);
    carry = (a[w] >> 16u) * (factor >> 16u) + (middle >> 16u) + (other >> 16u) + u32(result[w] < carry);
  }
  return result;
}

fn reaches(a: Units, b: Units) -> bool {
  var holds = true;
  for (var w = 0u; w < WORDS; w++) { // unrolled
    holds = (a[w] > b[w]) | ((a[w] == b[w]) & holds);
  }
  return holds;
}

// A float's significand starts at the top, and moves down until it counts units. That rounds down.
fn float_units(key: Key) -> vec2u {
  const TOP_FRACTION = FRACTION_BITS % 32u;
  let top = key[KEY_WORDS - 1u];
  let exponent = (top & (SIGN - 1u)) >> TOP_FRACTION;
  var high = ((top & pb_low_bits(TOP_FRACTION)) | (min(exponent, 1u) << TOP_FRACTION)) << (29u - TOP_FRACTION);
  var low = 0u;
  if (KEY_WORDS > 1u) {
    high |= key[0] >> (3u + TOP_FRACTION);
    low = key[0] << (29u - TOP_FRACTION);
  }
  if ((top & SIGN) != 0u) {
    high = 0u - high - u32(low != 0u);
    low = 0u - low;
  }
  let down = min(parameters.exponent - max(exponent, 1u), 32u * KEY_WORDS - 1u);
  let moved = u32(i32(high) >> (down % 32u));
  if ((KEY_WORDS == 1u) | (down >= 32u)) {
    return vec2u(moved, pb_sign_word(moved));
  }
  return vec2u((low >> down) | ((high << 1u) << (31u - down)), moved);
}

fn units_of(key: Key) -> Units {
  let of_float = float_units(key);
  var units: Units;
  for (var w = 0u; w < WORDS; w++) { // unrolled
    if (FLOAT) {
      units[w] = select(pb_sign_word(of_float.y), of_float[w % 2u], w < 2u);
    } else {
      units[w] = select(0u, ordered(key)[w % KEY_WORDS], w < KEY_WORDS);
    }
  }
  return units;
}

// Conversions from and to f32 are slow, so up to some thousands of bins, the top 16 bits of a distance give the estimate.
fn estimate_of(distance: Units) -> u32 {
  if (IN_FIXED_POINT) {
    return ((distance[0] >> parameters.dropped) * bins_by_word()[0]) >> POINT;
  } else {
    var estimate = 0.0;
    for (var w = 0u; w < WORDS; w++) { // unrolled
      estimate += f32(distance[w]) * bitcast<f32>(bins_by_word()[w]);
    }
    return u32(estimate);
  }
}

fn bin_of(key: Key, which: u32) -> u32 {
  let distance = minus(units_of(key), lower_units());
  var bin = estimate_of(distance);
  var rest = minus(times(distance, parameters.bins), times(range_units(), bin));
  if (CORRECTIONS > 1u) {
    for (var turn = 1u; turn < CORRECTIONS; turn++) {
      if (reaches(rest, range_units())) {
        bin++;
        rest = minus(rest, range_units());
      }
    }
  }
  bin += u32(reaches(rest, range_units()));
  let is_outside = is_below(ordered(key), ordered(least_key())) | is_below(ordered(greatest_key()), ordered(key));
  return select(bin, NO_BIN, is_outside);
}
