using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Zekit.Tests.OptimizerTests;

namespace Zekit.Tests;

internal static class LifetimeTests
{
    /// <summary>Objects that depend on each other, with a use of each.</summary>
    private static (NativeObject Object, Action Use)[] Family()
    {
        var device = Device.OpenCpu(1);
        SharedBuffer<float> points = device.AllocShared<float>(64), values = device.AllocHost<float>(8);
        FitnessKernel kernel = new FitnessKernel(device).With(points, values, 8, 8);
        var (queue, recording, workspace) = (new DeviceQueue(device), new Recording(device), new Workspace(device));
        recording.Launch(kernel);
        queue.Replay(recording, out DeviceEvent end);
        Problem problem = Box().AddObjective(x => x[0]);
        var optimizer = new Optimizer(problem, "de", Short with { Generations = 1 }, device);
        var network = new Network(device: device);
        SpikeRecord spikes = network.AddPoisson("noise", 1, hertz: 0).RecordSpikes();
        Fit fit = FitTests.Decay(device: device).SetStart("b", 1);
        return
        [
            (fit, () => fit.Run()),
            (network, () => Equal(0, spikes.Read().Count)),
            (device, () => Equal("cpu", device.Backend)),
            (points, () => points.Slice(8).Fill(1)),
            (values, () => Equal(8, values.AsSpan().Length)),
            (kernel, kernel.Run),
            (queue, queue.Finish),
            (recording, () => DeviceQueue.Default.Replay(recording)),
            (workspace, workspace.ReleaseScratch),
            (end, end.Wait),
            (problem, () => Same([0.0], problem.Evaluate(new double[8]))),
            (optimizer, () => optimizer.Run()),
        ];
    }

    public static void AnyOrderOfDisposalLeavesTheRestWorking()
    {
        var random = new Random(1);
        for (int round = 0; round < 30; round++)
        {
            var family = Family();
            random.Shuffle(family);
            for (int index = 0; index < family.Length; index++)
            {
                family[index].Object.Dispose();
                family[index].Object.Dispose();
                Throws<ObjectDisposedException>(family[index].Use, family[index].Object.GetType().Name);
                Array.ForEach(family[(index + 1)..], member => member.Use());
            }
        }
    }

    public static void TheCollectorFreesWhatIsForgotten()
    {
        List<nint> handles = Forget();
        CollectGarbage();
        // A live handle of another kind is refused too, but in other words.
        foreach (nint handle in handles)
        {
            True(KernelRun(handle) == ZekitStatus.InvalidHandle && Marshal.PtrToStringUTF8(LastError())!.Contains("freed"));
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        static List<nint> Forget() =>
            [.. Enumerable.Range(0, 20).SelectMany(_ => Family()).Select(it => it.Object.SafeHandle.DangerousGetHandle())];
    }

    public static void AnOptimizerKeepsItsDelegateAliveButNotTheReverse()
    {
        WeakReference reference = RunAndForget();
        CollectGarbage();
        True(!reference.IsAlive);

        [MethodImpl(MethodImplOptions.NoInlining)]
        static WeakReference RunAndForget()
        {
            Optimizer optimizer = Make();
            CollectGarbage();
            True(Solve(optimizer).Value < -5);
            return new(optimizer);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        static Optimizer Make()
        {
            Optimizer? optimizer = null;
            return optimizer = Search(Box().AddObjective(x => optimizer is null ? 0 : x[0]));
        }
    }

    public static void ASpanOutlivesAForgottenBuffer()
    {
        Span<int> span = Forget();
        CollectGarbage();
        span.Fill(7);
        Equal(7, span[^1]);

        // Large enough that freeing it would unmap its pages.
        [MethodImpl(MethodImplOptions.NoInlining)]
        static Span<int> Forget() => Cpu.AllocShared<int>(10 << 20).AsSpan();
    }

    public static void SlicesAndMemoryEndWithTheirBuffer()
    {
        SharedBuffer<int> buffer = Cpu.AllocShared<int>(64);
        (DeviceBuffer<int> slice, Memory<int> memory) = (buffer.Slice(8).Slice(8, 2), buffer.AsMemory());
        buffer.Slice(0).Dispose();
        slice.Fill(5);
        Same([0, 5, 5, 0], memory[15..19].ToArray());
        using MemoryHandle pin = memory.Pin();
        buffer.Dispose();
        Throws<ObjectDisposedException>(() => slice.Fill(1));
        Throws<ObjectDisposedException>(() => memory.Span.Clear());
    }

    public static void TheDefaultsCannotBeDisposedOf()
    {
        Workspace.Default.Dispose();
        DeviceQueue.Default.Dispose();
        Equal(3, Workspace.Default.Reduce([1, 2], Reduction.Sum));
        True(DeviceQueue.Default.Finish(TimeSpan.FromMinutes(1)));
    }

    [DllImport("zekit", EntryPoint = "zekit_kernel_run")]
    private static extern ZekitStatus KernelRun(nint kernel);

    [DllImport("zekit", EntryPoint = "zekit_last_error")]
    private static extern nint LastError();
}
