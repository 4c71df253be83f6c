/** From the world to clip space, column by column, for a camera that circles the disc a little above its rim. */
export function cameraAt(time, zoomX, zoomY) {
  const [cos, sin] = [Math.cos(0.2 * time), Math.sin(0.2 * time)];
  const [tilt, distance, near] = [0.45, 2.2, 0.5];
  return [
    [zoomX * cos, zoomY * tilt * sin, sin, sin],
    [0, zoomY, 0, 0],
    [-zoomX * sin, zoomY * tilt * cos, cos, cos],
    [0, 0, distance - near, distance],
  ];
}
