// Two pictures as a display shows them. The code before this declares `load_ours` and `load_theirs`.
struct Job {
  size: vec3u,
  // The least distance between two colours that counts.
  threshold: f32,
  // Of each picture, whether it holds linear light.
  is_linear: vec2u,
  // For drawing: the layer, and how many pixels each way become one.
  layer: u32,
  shrink: u32,
}

@group(0) @binding(1) var<uniform> job: Job;

fn shown(texel: vec4f, is_linear: u32) -> vec4f {
  // All that is not finite becomes one colour.
  let is_finite = (bitcast<vec4u>(texel) & vec4u(0x7f800000u)) != vec4u(0x7f800000u);
  let colour = select(vec4f(65504), texel, is_finite);
  if (is_linear == 0u) { return colour; }
  let light = abs(colour.rgb);
  let encoded = select(1.055 * pow(max(light, vec3f(1e-6)), vec3f(1 / 2.4)) - 0.055, 12.92 * light, light < vec3f(0.0031308));
  return vec4f(sign(colour.rgb) * encoded, colour.a);
}

fn our_colour(at: vec3u) -> vec4f { return shown(load_ours(at), job.is_linear.x); }
fn their_colour(at: vec3u) -> vec4f { return shown(load_theirs(at), job.is_linear.y); }

// The eye weighs the channels by their share of brightness. Above white, it sees ratios.
fn is_visible(a: vec4f, b: vec4f) -> bool {
  let step = abs(a - b) / max(vec4f(1), abs(a));
  return max(sqrt(dot(step.rgb * step.rgb, vec3f(0.3, 0.59, 0.11))), step.a) > job.threshold;
}
