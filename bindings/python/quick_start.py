"""An optimiser, a catalog kernel on a shared buffer, a hypervolume and a spiking network."""

import zekit

rastrigin, box = "sum(x^2 - 10*cos(2*pi*x) + 10)", [(-5.12, 5.12)] * 8
options = {"seed": 7, "precision": "f64", "population": 32, "generations": 50}
result = zekit.minimize(rastrigin, bounds=box, method="de", options=options)
print(f"After {result.nit} generations, Rastrigin's function is down to {result.fun}")

points = zekit.Buffer((32, 32), placement="shared")
values = zekit.Buffer(32, placement="shared")
points.numpy()[:] = 3
zekit.Kernel.from_catalog("fitness_eval")(points, values, count=32, dimensions=32)
print(f"On {values.device.name}, the sphere function is {values.numpy()[0]:g}")

print(f"The hypervolume is {zekit.hypervolume([[1, 3], [3, 1]], ref=[4, 4]):g}")

network = zekit.Network(seed=1, precision="f64")
cells = network.add_neurons(
    "cells", 100, "dv/dt = (I - v)/tau : 1", threshold="v > 1", reset="v = 0"
)
network["tau"] = 10
cells.I = "1 + rand()"
network.connect("links", cells, cells, probability=0.1, autapses=False, on_pre="v += 0.02")
network.run(100)
print(f"The spikes in {network.time:g} ms number {cells.spike_count.sum()}")
