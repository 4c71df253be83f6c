// Products in 32-bit words. WGSL's own keeps only the low word.

fn pb_wide_word_product(a: u32, b: u32) -> vec2u {
  let low = (a & 0xffffu) * (b & 0xffffu);
  let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

// The low 64 bits, which are the same for either sign.
fn pb_wide_low_product(a: vec2u, b: vec2u) -> vec2u {
  return pb_wide_word_product(a.x, b.x) + vec2u(0u, a.x * b.y + a.y * b.x);
}

fn pb_wide_full_product(a: vec2u, b: vec2u) -> vec4u {
  let outer = vec4u(pb_wide_word_product(a.x, b.x), pb_wide_word_product(a.y, b.y));
  let inner = pb_wide_add(vec4u(0u, pb_wide_word_product(a.x, b.y), 0u), vec4u(0u, pb_wide_word_product(a.y, b.x), 0u));
  return pb_wide_add(outer, inner);
}

fn pb_wide_multiply(a: vec4u, b: vec4u) -> vec4u {
  let crossed = pb_wide_add(vec4u(0u, 0u, pb_wide_low_product(a.xy, b.zw)), vec4u(0u, 0u, pb_wide_low_product(a.zw, b.xy)));
  return pb_wide_add(pb_wide_full_product(a.xy, b.xy), crossed);
}
