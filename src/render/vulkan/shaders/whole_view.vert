#version 460

layout(location = 0) flat out int instance;

void main() {
  instance = gl_InstanceIndex;
  gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
}
