// Moves each vertex of a mesh with four of its bones.
// %FILL% bones = -1:1
// %FILL% vertices.joints = 0:length(bones)

const BONES = 32;

alias Bone = mat4x3f;

struct Vertex {
  position: vec3f,
  joints: vec4u,
  weights: vec4f,
}

@group(0) @binding(0) var<uniform> bones: array<Bone, 2 * BONES>;
@group(0) @binding(1) var<storage, read> vertices: array<Vertex>;
@group(0) @binding(2) var<storage, read_write> skinned: array<vec3f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&vertices)) {
    return;
  }
  let source = vertices[id.x];
  var position = vec3f();
  for (var at = 0; at < 4; at++) {
    position += source.weights[at] * (bones[source.joints[at]] * vec4f(source.position, 1));
  }
  skinned[id.x] = position;
}
