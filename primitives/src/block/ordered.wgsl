// A key is the words of an integer or a float, the low one first.
alias Key = array<u32, KEY_WORDS>;

const SIGN = 1u << ((KEY_BITS - 1u) % 32u);

// An unsigned integer that orders as the key does. The two zeros have one form. Bits above the key's are dropped.
fn ordered(key: Key) -> Key {
  var top = key[KEY_WORDS - 1u] << (32u * KEY_WORDS - KEY_BITS);
  for (var w = 0u; w < KEY_WORDS; w++) { // unrolled
    top |= u32((w + 1u < KEY_WORDS) & (key[w] != 0u));
  }
  var form = key;
  if (FLOAT) {
    form[KEY_WORDS - 1u] |= SIGN;
    // The greater a negative float's bits, the less it is.
    for (var w = 0u; w < KEY_WORDS; w++) { // unrolled
      form[w] = select(form[w], ~key[w], top > 0x80000000u);
    }
  } else if (SIGNED) {
    form[KEY_WORDS - 1u] ^= SIGN;
  }
  form[KEY_WORDS - 1u] &= SIGN | (SIGN - 1u);
  return form;
}

fn is_below(a: Key, b: Key) -> bool {
  var below = false;
  for (var w = 0u; w < KEY_WORDS; w++) { // unrolled
    below = (a[w] < b[w]) | ((a[w] == b[w]) & below);
  }
  return below;
}
