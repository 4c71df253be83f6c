// A key is its words, the low one first, and keeps its bits throughout. Digits are taken from its ordered form.
alias Key = array<u32, KEY_WORDS>;

const RADIX = 256u;
const SIGN = 1u << ((KEY_BITS - 1u) % 32u);

fn is_zero(key: Key) -> bool {
  var bits = key[KEY_WORDS - 1u] & ~SIGN;
  for (var w = 0u; w < KEY_WORDS; w++) { // unrolled
    bits |= select(key[w], 0u, w == KEY_WORDS - 1u);
  }
  return bits == 0u;
}

// An unsigned integer whose order is the wanted one. Bits above the key's are arbitrary.
fn ordered(key: Key) -> Key {
  var result = key;
  var flip = parameters.invert;
  var flip_sign = select(0u, SIGN, SIGNED);
  if (FLOAT) {
    // The greater a negative float's bits, the less it is. -0 has the form of 0.
    let has_sign = (key[KEY_WORDS - 1u] & SIGN) != 0u;
    flip ^= select(0u, 0xffffffffu, has_sign & !is_zero(key));
    flip_sign = select(SIGN, 0u, has_sign);
  }
  for (var w = 0u; w < KEY_WORDS; w++) { // unrolled
    result[w] ^= flip;
  }
  result[KEY_WORDS - 1u] ^= flip_sign;
  return result;
}

// The bits of `mask` from the bit `shift` on.
fn digit_at(form: Key, shift: u32, mask: u32) -> u32 {
  var low = form[0];
  var high = 0u;
  for (var w = 0u; w < KEY_WORDS; w++) { // unrolled
    low = select(low, form[w], w > 0u && shift / 32u == w);
    high = select(high, form[w], STRADDLES && shift / 32u + 1u == w);
  }
  return ((low >> (shift % 32u)) | ((high << 1u) << (31u - shift % 32u))) & mask;
}
