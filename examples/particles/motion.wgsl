// Where a particle is, as the camera sees it. The cull, the sort's keys and the draw all use this.

fn particle_random(particle: u32, salt: u32) -> f32 {
  var x = (particle * 4u + salt) * 0x9e3779b9u;
  x = (x ^ (x >> 16u)) * 0x85ebca6bu;
  return f32((x ^ (x >> 13u)) >> 8u) / 16777216.0;
}

// A disc with three arms, which turns and is seen from its rim.
fn particle_at(particle: u32, time: f32) -> vec3f {
  let radius = 0.1 + 2.0 * particle_random(particle, 0u);
  let angle = f32(particle % 3u) * 2.094 + 2.5 * radius + 0.9 * particle_random(particle, 1u) + 0.2 * time;
  let height = 0.25 * (particle_random(particle, 2u) - 0.5);
  return vec3f(radius * cos(angle), height + 0.45 * radius * sin(angle), 2.2 + radius * sin(angle));
}

fn particle_is_in_view(place: vec3f) -> bool {
  return place.z > 0.5 && all(abs(place.xy) < vec2f(0.8 * place.z));
}
