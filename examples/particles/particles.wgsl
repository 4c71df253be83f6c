// Where the particles start, and which of them a camera sees.

fn particle_random(index: u32, salt: u32) -> f32 {
  var x = (index * 4u + salt) * 0x9e3779b9u;
  x = (x ^ (x >> 16u)) * 0x85ebca6bu;
  return f32((x ^ (x >> 13u)) >> 8u) / 16777216.0;
}

// A disc with three arms.
fn particle_position(index: u32) -> vec3f {
  let radius = 0.1 + 2.0 * particle_random(index, 0u);
  let angle = f32(index % 3u) * 2.094 + 2.5 * radius + 0.9 * particle_random(index, 1u);
  return vec3f(radius * cos(angle), 0.25 * (particle_random(index, 2u) - 0.5), radius * sin(angle));
}

fn particle_color(index: u32) -> u32 {
  return pack4x8unorm(vec4f(0.55 + 0.45 * cos(6.0 * particle_random(index, 0u) + vec3f(0.0, 1.0, 2.0)), 1.0));
}

fn particle_is_in_view(clip: vec4f) -> bool {
  return clip.z > 0.0 && all(abs(clip.xy) < vec2f(clip.w));
}
