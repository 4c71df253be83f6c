struct Scene {
  camera: mat4x4f,
  zoom: vec2f,
}

struct Particle {
  position: vec3f,
  color: u32,
}

@group(0) @binding(0) var<storage> scene: Scene;
@group(0) @binding(1) var<storage> particles: array<Particle>;
@group(0) @binding(2) var<storage> order: array<u32>;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) offset: vec2f,
  @location(1) color: vec3f,
}

@vertex
fn corner(@builtin(instance_index) rank: u32, @builtin(vertex_index) index: u32) -> Corner {
  let particle = particles[order[rank]];
  let offset = vec2f(f32(index % 2u), f32(index / 2u)) * 2.0 - 1.0;
  let clip = scene.camera * vec4f(particle.position, 1.0) + vec4f(0.008 * offset * scene.zoom, 0.0, 0.0);
  return Corner(clip, offset, unpack4x8unorm(particle.color).rgb);
}

// Each particle is blended over those behind it, which is what needs the sort.
@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
  return vec4f(corner.color, 1.0) * 0.6 * saturate(1.0 - dot(corner.offset, corner.offset));
}
