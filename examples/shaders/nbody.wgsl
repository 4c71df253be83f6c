// One step of gravity between all pairs of bodies.
// %SET% step.dt = 0.01
// %SET% step.softening = 0.05
// %LENGTH% bodies, moved = 2048
// %FILL% bodies.position, bodies.velocity = -1:1

struct Body {
  position: vec3f,
  mass: f32,
  velocity: vec3f,
}

struct Step {
  dt: f32,
  softening: f32,
}

@group(0) @binding(0) var<uniform> step: Step;
@group(0) @binding(1) var<storage, read> bodies: array<Body>;
@group(0) @binding(2) var<storage, read_write> moved: array<Body>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let count = arrayLength(&bodies);
  if (id.x >= count) {
    return;
  }
  var body = bodies[id.x];
  var pull = vec3f();
  for (var other = 0u; other < count; other++) {
    let apart = bodies[other].position - body.position;
    let inverse = inverseSqrt(dot(apart, apart) + step.softening * step.softening);
    pull += apart * bodies[other].mass * inverse * inverse * inverse;
  }
  body.velocity += pull * step.dt;
  body.position += body.velocity * step.dt;
  moved[id.x] = body;
}
