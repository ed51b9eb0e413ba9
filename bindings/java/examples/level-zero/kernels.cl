// The samples' kernels. docs/spirv.md says how to compile them to kernels.spv.

kernel void multiply(global const float *a, global const float *b, global float *product, int n) {
  size_t column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  product[row * n + column] = sum;
}

kernel void stamp(global uint *cells, ulong stride) {
  cells[get_global_id(0) * stride] = get_global_id(0) + 1;
}

kernel void miss(global const float *x, float wanted, global float *misses, global uint *rows) {
  size_t row = get_global_id(0);
  misses[row] = fabs(x[row] - wanted);
  rows[row] = row;
}
