using Zekit;

// An optimiser. Without the algorithm and the options, zekit chooses them and runs until it converges.
using var problem = new Problem()
    .AddVariable("x", -5.12, 5.12, length: 8)
    .AddObjective("sum(x^2 - 10*cos(2*pi*x) + 10)");
using var optimizer = new Optimizer(
    problem, "de", new() { Seed = 7, Precision = Precision.F64, Population = 32, Generations = 50 });
await optimizer.RunAsync();
Console.WriteLine($"least value: {optimizer.GetBest().Value}");

// A catalog kernel on a shared buffer.
using var device = Device.Open();
using var points = device.AllocShared<float>(32 * 32);
using var values = device.AllocShared<float>(32);
using var fitness = new FitnessKernel(device);
points.AsSpan().Fill(3);
fitness.Run(points, values, count: 32, dimensions: 32);
Console.WriteLine($"fitness: {values.AsSpan()[0]}");

// A hypervolume.
double[,] front = { { 1, 3 }, { 2, 2 }, { 3, 1 } };
Console.WriteLine($"hypervolume: {Workspace.Default.Hypervolume(front, [4, 4])}");

// A spiking network.
using var network = new Network(new() { Seed = 1, Precision = Precision.F64 });
Population cells = network.AddNeurons("cells", 100, "dv/dt = (I - v)/tau : 1", threshold: "v > 1", reset: "v = 0");
network.Set("tau", 10);
cells.Set("I", "1 + rand()");
network.Connect("links", cells, cells, ConnectionRule.Probability(0.1), onPre: "v += 0.02", autapses: false);
network.Run(milliseconds: 100);
Console.WriteLine($"spikes: {cells.Get("spike_count").Sum()}");
