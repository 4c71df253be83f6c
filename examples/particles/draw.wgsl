struct Scene {
  time: f32,
  aspect: f32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<storage> order: array<u32>;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) offset: vec2f,
  @location(1) color: vec3f,
}

@vertex
fn corner(@builtin(instance_index) rank: u32, @builtin(vertex_index) index: u32) -> Corner {
  let particle = order[rank];
  let place = particle_at(particle, scene.time);
  let offset = vec2f(f32(index % 2u), f32(index / 2u)) * 2.0 - 1.0;
  let screen = (place.xy + 0.008 * offset) / (0.8 * place.z) * max(vec2f(1.0), vec2f(scene.aspect, 1.0 / scene.aspect));
  let color = 0.55 + 0.45 * cos(6.0 * particle_random(particle, 0u) + vec3f(0.0, 1.0, 2.0));
  return Corner(vec4f(screen, 0.0, 1.0), offset, color);
}

// Each particle is blended over those behind it, which is what needs the sort.
@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
  return vec4f(corner.color, 1.0) * 0.6 * saturate(1.0 - dot(corner.offset, corner.offset));
}
