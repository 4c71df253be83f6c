// For two floats. Nothing is lost, so the result is rounded only once.
fn pb_exact_multiply(a: pb_Exact, b: pb_Exact) -> pb_Exact {
  let magnitude = pb_wide_full_product(a.magnitude.xy, b.magnitude.xy);
  let infinite = a.infinite | b.infinite;
  let nan = a.nan | b.nan | (infinite & all(magnitude == vec4u()));
  return pb_Exact(magnitude, a.exponent + b.exponent, a.negative != b.negative, infinite, nan);
}
