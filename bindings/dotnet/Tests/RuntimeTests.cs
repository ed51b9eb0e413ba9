using System.Reflection;

namespace Zekit.Tests;

internal static class RuntimeTests
{
    private static Kernel Axpy(Device device) => Kernel.Compile("size n, f32 a, f32 x[n], f32 y[n]", "y = a*x + y", device);

    private static Device OpenCL() => Device.ListRoutes().Any(route => route.Selector == "opencl:0")
        ? Device.Open("opencl")
        : throw new SkipException("needs an OpenCL device");

    public static void TheAssemblyCanShareAFolderWithTheLibraryOnWindows() =>
        True(!Path.GetFileName(typeof(Device).Assembly.Location).Equals("zekit.dll", StringComparison.OrdinalIgnoreCase));

    public static void RefusesABufferOfAnotherTypeThanItsParameter()
    {
        using Kernel axpy = Axpy(Cpu), sphere = new FitnessKernel(Cpu);
        Throws<ArgumentException>(() => axpy.Set("x", Zeros<double>(4)), "`x` must hold f32, not f64");
        Throws<ArgumentException>(() => axpy.Set(3, Zeros<Half>(4)), "argument 3 must hold f32, not Half");
        Throws<ArgumentException>(() => sphere.Set(0, Zeros<int>(4)), "f32, not i32");
        DeviceBuffer<float> y = Zeros<float>(2);
        axpy.Set("x", Zeros<byte>(8)).Set("x", Slice(new System.Numerics.Vector2(1, 2)));
        axpy.Set("n", 2).Set("a", 3.0).Set("y", y).Run();
        Same([3f, 6f], y.ToArray());
    }

    public static void DescribesTheLibraryAndItsDevices()
    {
        Equal(typeof(Device).Assembly.GetName().Version!.ToString(3), ZekitLibrary.Version);
        True(Device.List().Contains(new("cpu:0", Cpu.Name)));
        True(Device.IsGpuAvailable || Device.ListMissingBackends().Any(it => it.Backend == "cuda" && it.Reason != ""));
        using Device one = Device.OpenCpu(1), precise = Device.OpenFor(doubles: true, memory: 1 << 20);
        Equal((1, DeviceKind.Cpu, true, false), (one.ComputeUnits, one.Kind, one.IsReproducible, one.Supports(ModuleFormat.Ptx)));
        True(precise.SupportsDouble && precise.Memory >= 1 << 20);
        foreach (PropertyInfo property in typeof(Device).GetProperties(BindingFlags.Public | BindingFlags.Instance))
        {
            True(property.GetValue(one) is not null || property.Name is "Uuid" or "SpirvVersion", property.Name);
        }
        Equal(ZekitStatus.NoDevice, Throws<ZekitException>(() => Device.Open("cuda:99")).Status);
    }

    public static void BuffersCopyAndFillWithinTheirBounds()
    {
        using DeviceBuffer<short> buffer = Cpu.Upload<short>([1, 2, 3, 4, 5, 6]);
        buffer.Slice(4).Fill(9);
        buffer.Slice(0, 2).CopyTo(buffer.Slice(2));
        buffer.Slice(1).CopyFrom([7]);
        Same<short>([1, 7, 1, 2, 9, 9], buffer.ToArray());
        Throws<ArgumentException>(() => buffer.Slice(0, 1).CopyFrom([1, 2]), "source");
        Throws<ArgumentException>(() => buffer.CopyTo(new short[5]), "destination");
        Throws<ArgumentOutOfRangeException>(() => buffer.Slice(5, 2), "length");
        Throws<ArgumentOutOfRangeException>(() => buffer.Slice(-1), "start");
        Throws<ArgumentOutOfRangeException>(() => Cpu.AllocDevice<double>(1L << 61), "length");
        Throws<InsufficientMemoryException>(() => Cpu.AllocDevice<byte>(1L << 50));
        Throws<ArgumentException>(() => Cpu.AllocShared<float>(0), "at least one");
    }

    public static async Task QueuesRunAndTimeTheirWork()
    {
        using DeviceQueue queue = new(Cpu), other = new(Cpu);
        DeviceBuffer<float> x = Zeros<float>(3), y = Zeros<float>(3), z = Zeros<float>(3);
        using Kernel axpy = Axpy(Cpu).Set("n", 3).Set("a", 2.0).Set("x", x).Set("y", y);
        await queue.WriteAsync(x, [1, 2, 3]);
        queue.Fill(y, 10);
        queue.Launch(axpy);
        queue.Launch(axpy.Clone().Set(1, 100.0), out DeviceEvent end);
        other.WaitFor(queue.Mark());
        other.Copy(y, z, out DeviceEvent copied);
        float[] found = new float[3];
        await other.ReadAsync(z, found);
        await other.FinishAsync();
        Same([112, 214, 316], found);
        True(copied.IsCompleted && end.GetDuration() >= TimeSpan.Zero);
        axpy.CheckIndices();
        Equal(new("a", ParameterKind.Float, 4), axpy.Parameters[1]);
        Throws<ArgumentException>(() => Kernel.Compile("size n, f32 x[n], f32 y[n]", "y = x[i + 1]", Cpu)
            .Set(0, 3UL).Set(1, x).Set(2, y).Run(), "x");
    }

    public static void ARecordingReplaysLaunchesAndOperations()
    {
        using var recording = new Recording(Cpu);
        using var workspace = new Workspace(Cpu) { Recording = recording };
        DeviceBuffer<float> x = Zeros<float>(3), y = Zeros<float>(3), z = Zeros<float>(3);
        recording.Fill(x, 1);
        workspace.Scan(x, x);
        recording.Launch(Axpy(Cpu).Set("n", 3).Set("a", 2.0).Set("x", x).Set("y", y));
        recording.Copy(y, z);
        Same([0, 0, 0], x.ToArray());
        DeviceQueue.Default.Replay(recording);
        DeviceQueue.Default.Replay(recording);
        Same([4, 8, 12], z.ToArray());

        workspace.Queue = new(Cpu);
        CollectGarbage();
        workspace.Sort(z, Order.Descending);
        Same([12, 8, 4], z.ToArray());
    }

    public static void EachCatalogKernelHasAClassWithItsArguments()
    {
        Dictionary<string, CatalogKernel> kernels = typeof(Catalog).Assembly.GetExportedTypes()
            .Where(type => type.BaseType == typeof(CatalogKernel))
            .Select(type => (CatalogKernel)Activator.CreateInstance(type, Cpu, null)!).ToDictionary(kernel => kernel.Name);
        Same(Catalog.List().Select(entry => entry.Name).Order(), kernels.Keys.Order());
        foreach (CatalogEntry entry in Catalog.List())
        {
            ParameterInfo[] parameters = kernels[entry.Name].GetType().GetMethod("With")!.GetParameters();
            Same(entry.Arguments.Select(it => it.Name.Replace("_", "")), parameters.Select(it => it.Name!.ToLowerInvariant()));
            Same(entry.Arguments.Select(it => it.Layout.Contains('[')), parameters.Select(it => it.ParameterType.IsClass));
        }
        Equal(("built in", null), kernels["ackley"].Origin);
    }

    public static void TypedKernelsComputeTheirEquations()
    {
        DeviceBuffer<float> velocities = Slice<float>(2, 4), here = Slice<float>(1, 1), pull = Zeros<float>(6);
        new PsoVelocityKernel(Cpu).Run(velocities, here, here, here, 1, 2, inertia: 0.5f, 1, 1, seed: uint.MaxValue, step: 0);
        Same([1, 2], velocities.ToArray());
        new NBodyKernel(Cpu).Run(Slice<float>(0, 0, 0, 2, 0, 0), Slice<float>(4, 8), pull, 2, strength: 1, softening: 0);
        Same([2, 0, 0, -1, 0, 0], pull.ToArray());
        Throws<ArgumentException>(() => new FitnessKernel(Cpu).Run(here, pull, count: 9, dimensions: 9), "points");
        Throws<ArgumentException>(() => new FitnessKernel(Cpu).Run(here, pull, count: -1, dimensions: 1), "count");
    }

    public static void TypedKernelsFireNeuronsAndChangeWeights()
    {
        DeviceBuffer<float> potentials = Zeros<float>(2), spikes = Zeros<float>(2), weights = Slice<float>(1, 1);
        new NeuronUpdateKernel(Cpu).Run(
            potentials, Zeros<float>(2), Slice<float>(0, 100), spikes, count: 2, dt: 1, tau: 10, rest: 0, threshold: 5,
            reset: -3, refractory: 2);
        Same([0, -3], potentials.ToArray());
        new StdpKernel(Cpu).Run(
            weights, preSpikes: Zeros<float>(1), preTraces: Slice(0.5f), postSpikes: spikes, postTraces: spikes, count: 1,
            targets: 2, potentiation: 0.5f, depression: 1, lowest: 0, highest: 2);
        Same([1, 1.25f], weights.ToArray());
    }

    public static void AKernelSeesASliceUpToTheBuffersEnd()
    {
        using DeviceBuffer<float> whole = Cpu.AllocDevice<float>(64);
        using Kernel axpy = Axpy(Cpu).Set("n", 16).Set("a", 1.0).Set("x", Slice(new float[16]));
        axpy.Set("y", whole.Slice(8)).Run();
        Throws<ArgumentException>(() => axpy.Set("y", whole.Slice(56)).Run(), "y");
    }

    public static void TheCatalogsSpirvLoadsAsAModule()
    {
        string path = Path.GetTempFileName();
        File.WriteAllBytes(path, Catalog.GetSpirv("fitness_eval").ToArray());
        using KernelModule module = KernelModule.Load(path, Cpu);
        Equal(("explicit path", path), new FitnessKernel(Cpu, path).Origin);
        File.Delete(path);
        Same(["fitness_eval"], module.KernelNames);
        DeviceBuffer<float> values = Zeros<float>(1);
        module.CreateKernel("fitness_eval").Set(0, Slice<float>(3, 4)).Set(1, values).Set(2, 1).Set(3, 2).Run();
        Same([25], values.ToArray());
    }

    public static void ASpecialisationConstantReachesTheBuild()
    {
        BuildOptions options = new BuildOptions().SetConstant(77, 1f);
        Throws<ArgumentException>(() => KernelModule.Build(Catalog.GetSpirv("de_mutation"), OpenCL(), options), "77");
    }

    public static async Task AModuleRunsInAWrappedContext()
    {
        const string Source = """
            typedef struct { float slope; int offset; } Line;
            __attribute__((reqd_work_group_size(4, 1, 1)))
            kernel void reverse(global float *x, Line line, ulong top, local float *row) {
                row[get_local_id(0)] = x[get_global_id(0)];
                barrier(CLK_LOCAL_MEM_FENCE);
                x[get_global_id(0)] = line.slope * row[LAST - get_local_id(0)] + line.offset + (top >> 63);
            }
            """;
        using Device owner = OpenCL(), device = Device.Wrap("opencl", owner.DriverHandles.Context, owner.DriverHandles.Device);
        using DeviceQueue stream = new(owner), queue = DeviceQueue.Wrap(device, stream.DriverHandle);
        using DeviceBuffer<float> memory = owner.AllocDevice<float>(4), x = device.WrapBuffer<float>(memory.DriverHandle, 4);
        using var module = KernelModule.Build(Source, device, new() { Flags = "-DLAST=3" }, ModuleFormat.OpenCLC);
        using Kernel kernel = module.CreateKernel("reverse");
        Equal((4, 1, 1), kernel.GroupLimits.Required);
        kernel.Set(0, x).SetValue("line", new Line(2, 10)).Set("top", ulong.MaxValue).SetLocal("row", 16);
        float[] found = new float[4];
        Task written = queue.WriteAsync(x, [1, 2, 3, 4]);
        queue.Launch(kernel.SetItems(4).SetGroupSize(4), out DeviceEvent end);
        Task read = queue.ReadAsync(x, found);
        CollectGarbage();
        await Task.WhenAll(written, read, end.WaitAsync(), queue.FinishAsync());
        Same([19, 17, 15, 13], found);
        True(end.GetDuration() > TimeSpan.Zero);
        Throws<NotSupportedException>(() => module.GetNativeBinary());
        Equal(ZekitStatus.BuildFailed, Throws<ZekitException>(() => KernelModule.Build(Source, device), "LAST").Status);
    }

    private readonly record struct Line(float Slope, int Offset);
}
