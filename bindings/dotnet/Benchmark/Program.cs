// Times calls from C# and from C, in turns, and prints a JSON line with the fastest round of each.
using System.Diagnostics;
using System.Globalization;
using System.Runtime.InteropServices;
using System.Text.Json;
using Zekit;

int rounds = int.Parse(args[0], CultureInfo.InvariantCulture);
using var device = Device.OpenCpu(threads: 1);
using var work = new Workspace(device);
using var kernel = new FitnessKernel(device);
Compare("set-argument", 1, () => kernel.Set("dimensions", 8), n => C.set_argument(kernel.SafeHandle, n));

foreach (int size in new[] { 8, 1 << 20 })
{
    float[] x = new float[size];
    int[] indices = new int[size];
    work.RandomUniform(x, 0, 1, seed: 1);
    using SharedBuffer<float> points = device.AllocShared<float>(size), values = device.AllocShared<float>(size / 8);
    Compare("sum", size, () => work.Reduce(x, Reduction.Sum), n => C.sum(work.SafeHandle, x, size, n));
    Compare("argsort", size, () => work.ArgSort<float>(x, indices), n => C.argsort(work.SafeHandle, x, size, indices, n));
    double[] reference = [1, 1];
    Compare(
        "hypervolume", size, () => work.Hypervolume<float>(x, reference),
        n => C.hypervolume(work.SafeHandle, x, size / 2, n));
    Compare("write", size, () => points.CopyFrom(x), n => C.write_buffer(points.SafeHandle, x, size, n));
    Compare(
        "typed-launch", size, () => kernel.Run(points, values, size / 8, 8),
        n => C.launch(kernel.SafeHandle, points.SafeHandle, values.SafeHandle, size / 8, n));
}

var options = new OptimizerOptions { Population = 1024, Generations = 19 };
(string, Problem, Problem)[] searches =
[
    ("formula", Box().AddObjective("sum(x^2)"), Box().AddObjective("sum(x^2)")),
    ("batch-callback", Box().AddBatchObjective(Spheres), BoxWith(C.add_batch_callback)),
    ("point-callback", Box().AddObjective(Sphere), BoxWith(C.add_point_callback)),
    ("long-point-callback", Box(1000).AddObjective(Sphere), BoxWith(C.add_point_callback, 1000)),
];
foreach ((string name, Problem ours, Problem theirs) in searches)
{
    using Optimizer first = new(ours, "de", options, device), second = new(theirs, "de", options, device);
    Compare($"search-{name}", 20 * 1024, () => Search(first), n => C.search(second.SafeHandle, n));
}

foreach (int size in new[] { 8, 1 << 16 })
{
    double[] x = [.. Enumerable.Range(0, size).Select(row => 4.0 * row / size)], y = new double[size];
    using Fit fit = new Fit("y = a*exp(-b*x)", device: device).AddParameter("a").AddParameter("b").SetStart("b", 1)
        .SetData("x", x).SetData("y", [.. x.Select(it => (3 * Math.Exp(-2 * it)) + (0.01 * Math.Sin(99 * it)))]);
    Compare("fit", size, () => fit.Run(), n => C.run_fit(fit.SafeHandle, n));
    Compare("predict", size, () => fit.Predict(x, y), n => C.predict(fit.SafeHandle, x, y, size, n));

    using var network = new Network(device: device);
    Population cells = network.AddNeurons("cells", size, "dv/dt = (2 - v)/10", threshold: "v > 1", reset: "v = 0");
    cells.Set("v", "rand()");
    int steps = size > 1000 ? 100 : 1;
    Compare("network-steps", size, () => network.Step(steps), n => C.step(network.SafeHandle, steps, n));
    Compare("network-get", size, () => cells.Get("v", y), n => C.get_potentials(network.SafeHandle, y, size, n));
}

static Problem Box(int length = 32) => new Problem().AddVariable("x", -5, 5, length);

static Problem BoxWith(Action<SafeHandle> addObjective, int length = 32)
{
    Problem problem = Box(length);
    addObjective(problem.SafeHandle);
    return problem;
}

static void Search(Optimizer optimizer)
{
    optimizer.Reset();
    optimizer.Run();
}

static double Sphere(ReadOnlySpan<double> x)
{
    double total = 0;
    foreach (double value in x)
    {
        total += value * value;
    }
    return total;
}

static void Spheres(ReadOnlySpan<double> points, Span<double> values)
{
    int dimensions = points.Length / values.Length;
    for (int index = 0; index < values.Length; index++)
    {
        values[index] = Sphere(points.Slice(index * dimensions, dimensions));
    }
}

void Compare(string workload, int size, Action once, Action<int> inC)
{
    int repeats = size > 1000 ? 1 : 1000;
    double ours = double.MaxValue, theirs = double.MaxValue;
    for (int round = 0; round < rounds; round++)
    {
        long start = Stopwatch.GetTimestamp();
        for (int repeat = 0; repeat < repeats; repeat++)
        {
            once();
        }
        long middle = Stopwatch.GetTimestamp();
        inC(repeats);
        (ours, theirs) = (Math.Min(ours, middle - start), Math.Min(theirs, Stopwatch.GetTimestamp() - middle));
    }
    double ticks = (double)Stopwatch.Frequency * repeats;
    (double seconds, double c_seconds, double ratio) = (ours / ticks, theirs / ticks, Math.Round(ours / theirs, 3));
    Console.WriteLine(JsonSerializer.Serialize(new { workload, peer = "zekit-dotnet", size, seconds, c_seconds, ratio }));
}

internal static class C
{
    [DllImport("baseline")]
    public static extern void sum(SafeHandle workspace, float[] values, nint count, int repeats);

    [DllImport("baseline")]
    public static extern void argsort(SafeHandle workspace, float[] keys, nint count, int[] indices, int repeats);

    [DllImport("baseline")]
    public static extern void hypervolume(SafeHandle workspace, float[] points, nint count, int repeats);

    [DllImport("baseline")]
    public static extern void write_buffer(SafeHandle buffer, float[] values, nint count, int repeats);

    [DllImport("baseline")]
    public static extern void set_argument(SafeHandle kernel, int repeats);

    [DllImport("baseline")]
    public static extern void launch(SafeHandle kernel, SafeHandle points, SafeHandle values, nint count, int repeats);

    [DllImport("baseline")]
    public static extern void add_point_callback(SafeHandle problem);

    [DllImport("baseline")]
    public static extern void add_batch_callback(SafeHandle problem);

    [DllImport("baseline")]
    public static extern void search(SafeHandle optimizer, int repeats);

    [DllImport("baseline")]
    public static extern void run_fit(SafeHandle fit, int repeats);

    [DllImport("baseline")]
    public static extern void predict(SafeHandle fit, double[] x, double[] y, nint count, int repeats);

    [DllImport("baseline")]
    public static extern void step(SafeHandle network, int steps, int repeats);

    [DllImport("baseline")]
    public static extern void get_potentials(SafeHandle network, double[] values, nint count, int repeats);
}
