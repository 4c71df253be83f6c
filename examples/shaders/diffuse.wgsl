// One step of heat spreading through a volume.
// %SET% rate = 0.1

@group(0) @binding(0) var<uniform> rate: f32;
@group(0) @binding(1) var heat: texture_storage_3d<r32float, read>;
@group(0) @binding(2) var later: texture_storage_3d<r32float, write>;

fn heat_at(cell: vec3i) -> f32 {
  return textureLoad(heat, clamp(cell, vec3i(), vec3i(textureDimensions(heat)) - 1)).r;
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id >= textureDimensions(later))) {
    return;
  }
  let cell = vec3i(id);
  let own = heat_at(cell);
  var flow = 0.0;
  for (var axis = 0; axis < 3; axis++) {
    var step = vec3i();
    step[axis] = 1;
    flow += heat_at(cell + step) + heat_at(cell - step) - 2 * own;
  }
  textureStore(later, id, vec4f(own + rate * flow));
}
