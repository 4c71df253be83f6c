// Lists the spheres that a camera sees, for an indirect draw.
// %SET% camera.view = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, -0.1, 1]]
// %SET% camera.lens.spread = 2
// %FILL% spheres.radius = 0:0.05

struct Lens {
  spread: f32,
}

struct Camera {
  view: mat4x4f,
  lens: Lens,
}

struct Sphere {
  centre: vec3f,
  radius: f32,
}

struct Visible {
  count: atomic<u32>,
  indices: array<u32>,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<storage, read> spheres: array<Sphere>;
@group(0) @binding(2) var<storage, read_write> visible: Visible;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&spheres)) {
    return;
  }
  let sphere = spheres[id.x];
  let seen = (camera.view * vec4f(sphere.centre, 1)).xyz;
  if (length(seen.xy) - sphere.radius < seen.z * camera.lens.spread) {
    visible.indices[atomicAdd(&visible.count, 1u)] = id.x;
  }
}
