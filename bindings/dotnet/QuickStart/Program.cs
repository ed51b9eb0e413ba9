using Zekit;

// An optimiser.
using var problem = new Problem()
    .AddVariable("x", -5.12, 5.12, length: 8)
    .AddObjective("sum(x^2 - 10*cos(2*pi*x) + 10)");
using var optimizer = new Optimizer(problem);
await optimizer.RunAsync();
Console.WriteLine($"least value: {optimizer.GetBest().Value:F3}");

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
