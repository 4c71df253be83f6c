// The sum of a pack of up to 16 f64. Where no exponent is more than WIDTH below the greatest, the items add exactly as
// integers and are rounded once, in half the instructions of one addition for each.
const pb_WIDTH = 27u;

// The exact sum has three digits of WIDTH bits, in units of 2^-WIDTH of the greatest item's last place. `digits` has the
// items' sums from each digit upwards, modulo 2^32, so no item needs a mask or a carry. Their differences tell the carries.
fn pb_f64_of_digits(digits: vec3u, exponent: u32) -> vec2u {
  let own = bitcast<vec2i>(digits.xy - (digits.yz << vec2u(pb_WIDTH)));
  let middle = own.y + (own.x >> pb_WIDTH);
  let high = bitcast<i32>(digits.z) + (middle >> pb_WIDTH);
  let sign = bitcast<u32>(high >> 31u);
  let flipped = vec3u(digits.x, ((bitcast<u32>(middle) >> 5u) & 0x3fffffu) | (bitcast<u32>(high) << 22u), bitcast<u32>(high >> 10u)) ^ vec3u(sign);
  var size = flipped - vec3u(sign, select(0u, sign, digits.x == 0u), select(0u, sign, (flipped.x & flipped.y) == sign));
  var scale = exponent + 15u;
  for (var word = 0u; word < 2u; word++) {
    scale -= select(0u, 32u, size.z == 0u);
    size = select(size, vec3u(0u, size.xy), size.z == 0u);
  }
  let zeros = pb_leading_zeros(size.z);
  let top = (size << vec3u(zeros)) | ((vec3u(0u, size.xy) >> vec3u(1u)) >> vec3u(31u - zeros));
  let cut = vec2u((top.y >> 11u) | (top.z << 21u), (top.z >> 11u) + ((scale - zeros) << 20u));
  return select(pb_f64_round(cut, (top.y << 21u) | u32(top.x != 0u)) | vec2u(0u, sign << 31u), vec2u(), size.z == 0u);
}

fn pack_sum(items: array<vec2u, SUMMED>) -> vec2u {
  // Between these exponents no sum is subnormal or infinite.
  var greatest = 0x08000000u;
  for (var j = 0u; j < SUMMED; j++) { // unrolled
    greatest = max(greatest, items[j].y & 0x7ff00000u);
  }
  var is_inexact = greatest >= 0x7f000000u;
  var sums = vec4u();
  for (var j = 0u; j < SUMMED; j++) { // unrolled
    let exponent = items[j].y & 0x7ff00000u;
    let low = items[j].x;
    let high = (items[j].y & 0xfffffu) | min(exponent, 0x100000u);
    let gap = (greatest - exponent) >> 20u;
    is_inexact |= (gap > pb_WIDTH) & ((low | high) != 0u);
    let sign = bitcast<u32>(bitcast<i32>(items[j].y) >> 31u) | 1u;
    let factor = sign * (0x8000000u >> gap);
    sums += vec4u(low * factor, sign * (low >> gap), sign * (((high << 5u) | (low >> 27u)) >> gap), high * factor);
  }
  if (!is_inexact) {
    return pb_f64_of_digits(sums.xyz + vec3u(0u, sums.w << 5u, 0u), greatest >> 20u);
  }
  // The items move up, since an index that varies would keep them out of registers.
  var left = items;
  var total = vec2u();
  for (var done = 0u; done < SUMMED; done++) {
    total = pb_f64_add_any(total, left[0]);
    for (var j = 0u; j < SUMMED; j++) { // unrolled
      left[j] = left[(j + 1u) % SUMMED];
    }
  }
  return total;
}

// The same for all of a thread's packs together.
fn rounds_sum(packs: array<array<vec2u, PACK>, ROUNDS>) -> vec2u {
  var items: array<vec2u, SUMMED>;
  for (var j = 0u; j < SUMMED; j++) { // unrolled
    items[j] = packs[j / PACK][j % PACK];
  }
  return pack_sum(items);
}
