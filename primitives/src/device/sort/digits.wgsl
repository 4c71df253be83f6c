const RADIX = 1u << DIGIT_BITS;

// The bits of a key's ordered form from the bit `shift` on. The lowest 8 are right, as far as the key has them.
fn bits_at(form: Key, shift: u32) -> u32 {
  var low = form[0];
  var high = 0u;
  for (var w = 0u; w < KEY_WORDS; w++) { // unrolled
    low = select(low, form[w], w > 0u && shift / 32u == w);
    high = select(high, form[w], STRADDLES && shift / 32u + 1u == w);
  }
  return (low >> (shift % 32u)) | ((high << 1u) << (31u - shift % 32u));
}
