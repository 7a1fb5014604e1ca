// Programs and textures, without WebGL's ceremony.

import { TABLE_WIDTH } from "./shaders.js";

/** Returns a function that selects the program and sets those of the given uniforms that it has. */
export function program(gl, vertexSource, fragmentSource) {
  const linked = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, vertexSource],
    [gl.FRAGMENT_SHADER, fragmentSource],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(linked, shader);
  }
  gl.linkProgram(linked);
  if (!gl.getProgramParameter(linked, gl.LINK_STATUS) && !gl.isContextLost()) {
    const logs = gl.getAttachedShaders(linked).map((shader) => gl.getShaderInfoLog(shader));
    throw new Error([gl.getProgramInfoLog(linked), ...logs].join("\n"));
  }
  const uniforms = Array.from({ length: gl.getProgramParameter(linked, gl.ACTIVE_UNIFORMS) }, (_, index) => {
    const { name, type } = gl.getActiveUniform(linked, index);
    return { name, type, place: gl.getUniformLocation(linked, name) };
  });
  return (values) => {
    gl.useProgram(linked);
    uniforms.forEach(({ name, type, place }, unit) => {
      const value = values[name];
      if (type === gl.FLOAT) gl.uniform1f(place, value);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(place, value);
      else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(place, false, value);
      else {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(type === gl.SAMPLER_3D ? gl.TEXTURE_3D : gl.TEXTURE_2D, value);
        gl.uniform1i(place, unit);
      }
    });
  };
}

function texture(gl, target, filter) {
  const made = gl.createTexture();
  gl.bindTexture(target, made);
  for (const each of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(target, each, filter);
  for (const each of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
    gl.texParameteri(target, each, gl.CLAMP_TO_EDGE);
  }
  return made;
}

/** Four 32-bit words to a texel, for a shader to look up by index. */
export function table(gl, words) {
  const rows = Math.floor(words.length / 4 / TABLE_WIDTH) + 1;
  const padded = new Uint32Array(rows * TABLE_WIDTH * 4);
  padded.set(words);
  const made = texture(gl, gl.TEXTURE_2D, gl.NEAREST);
  gl.texImage2D(
    gl.TEXTURE_2D,
    0,
    gl.RGBA32UI,
    TABLE_WIDTH,
    rows,
    0,
    gl.RGBA_INTEGER,
    gl.UNSIGNED_INT,
    padded,
  );
  return made;
}

export function grid(gl, size, bytes) {
  const made = texture(gl, gl.TEXTURE_3D, gl.LINEAR);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  gl.texImage3D(gl.TEXTURE_3D, 0, gl.R8, ...size, 0, gl.RED, gl.UNSIGNED_BYTE, bytes);
  return made;
}

/** A square to draw into, with a depth texture that a shader can compare against. */
export function target(gl, side, { coloured }) {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  const attach = (point, format) => {
    const made = texture(gl, gl.TEXTURE_2D, gl.LINEAR);
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, side, side);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, point, gl.TEXTURE_2D, made, 0);
    return made;
  };
  if (coloured) attach(gl.COLOR_ATTACHMENT0, gl.RGBA8);
  else gl.drawBuffers([gl.NONE]);
  const depth = attach(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  return { framebuffer, depth };
}
