// The little linear algebra that the viewer needs. Matrices are column-major, as WebGL takes them.

export const plus = (a, b) => a.map((value, axis) => value + b[axis]);
export const minus = (a, b) => a.map((value, axis) => value - b[axis]);
export const times = (a, factor) => a.map((value) => value * factor);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a) => Math.hypot(...a);

/** Right, up and backward, for an eye that stands at this bearing and height from what it looks at. */
export function basis(yaw, pitch) {
  const [sinYaw, cosYaw, sinPitch, cosPitch] = [
    Math.sin(yaw),
    Math.cos(yaw),
    Math.sin(pitch),
    Math.cos(pitch),
  ];
  return {
    right: [cosYaw, 0, -sinYaw],
    up: [-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch],
    back: [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch],
  };
}

export function view({ right, up, back }, eye) {
  const turned = [0, 1, 2].flatMap((axis) => [right[axis], up[axis], back[axis], 0]);
  return [...turned, -dot(right, eye), -dot(up, eye), -dot(back, eye), 1];
}

export function perspective(fieldOfView, aspect, near, far) {
  const [zoom, depth] = [1 / Math.tan(fieldOfView / 2), near - far];
  return [
    zoom / aspect,
    0,
    0,
    0,
    0,
    zoom,
    0,
    0,
    0,
    0,
    (far + near) / depth,
    -1,
    0,
    0,
    (2 * far * near) / depth,
    0,
  ];
}

/** Takes a sphere around the eye to the clip cube. */
export function orthographic(radius) {
  return [1 / radius, 0, 0, 0, 0, 1 / radius, 0, 0, 0, 0, -1 / radius, 0, 0, 0, 0, 1];
}

export function transform(matrix, [x, y, z, w = 1]) {
  return [0, 1, 2, 3].map(
    (row) => matrix[row] * x + matrix[row + 4] * y + matrix[row + 8] * z + matrix[row + 12] * w,
  );
}

export function product(a, b) {
  return [0, 4, 8, 12].flatMap((column) => transform(a, b.slice(column, column + 4)));
}
