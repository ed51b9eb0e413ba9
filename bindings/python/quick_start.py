"""An optimiser, a catalog kernel on a shared buffer, and a hypervolume."""

import zekit

result = zekit.minimize("sum(x^2 - 10*cos(2*pi*x) + 10)", bounds=[(-5.12, 5.12)] * 8)
print(f"Rastrigin's minimum is {result.fun:.3g}, found in {result.nfev} evaluations")

points = zekit.Buffer((32, 32), placement="shared")
values = zekit.Buffer(32, placement="shared")
points.numpy()[:] = 3
zekit.Kernel.from_catalog("fitness_eval")(points, values, count=32, dimensions=32)
print(f"The sphere function is {values.numpy()[0]:g} on {values.device.name}")

print(f"The hypervolume is {zekit.hypervolume([[1, 3], [3, 1]], ref=[4, 4]):g}")
