// `coordinates` is as in kernels.cl. `affine` has its bindings out of order, and in two groups.

override width = 64u;
override gain = 0.0;

struct Window {
    start: u32,
    end: u32,
}

@group(2) @binding(1) var<uniform> window: Window;
@group(2) @binding(0) var<storage, read_write> y: array<f32>;
@group(0) @binding(0) var<storage> x: array<f32>;
@group(0) @binding(7) var<uniform> slope: f32;

@compute @workgroup_size(width)
fn affine(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= window.start && id.x < window.end {
        y[id.x] = slope * x[id.x] + gain;
    }
}

@group(0) @binding(0) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(4, 5, 2)
fn coordinates(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let size = groups * vec3u(4, 5, 2);
    out[(id.z * size.y + id.y) * size.x + id.x] += 1 + id.x + 100 * id.y + 10000 * id.z;
}
