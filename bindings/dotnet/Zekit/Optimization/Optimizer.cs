namespace Zekit;

/// <summary>Why a run stopped.</summary>
public enum StopReason
{
    /// <summary>The budget of generations is spent.</summary>
    Generations,
    /// <summary>The budget of evaluations is spent.</summary>
    Evaluations,
    /// <summary>The budget of time is spent.</summary>
    Seconds,
    /// <summary>A feasible point reached the target.</summary>
    Target,
    /// <summary>The best point stopped improving, which says nothing of how good it is.</summary>
    Stall,
    /// <summary>With no budget set, the algorithm expects no better feasible point.</summary>
    Converged,
    /// <summary>It was asked to stop, and can carry on.</summary>
    Cancelled,
}

/// <summary>Points to evaluate: an id and a row for each. With none and no stop, results are still awaited.</summary>
public sealed record Candidates(ulong[] Ids, double[,] Points, StopReason? Stop)
{
    /// <summary>How many points there are.</summary>
    public int Count => Ids.Length;

    /// <summary>One point.</summary>
    public ReadOnlySpan<double> this[int index] =>
        Flat(Points).Slice(checked(index * Points.GetLength(1)), Points.GetLength(1));
}

/// <summary>
/// One algorithm searching one problem. While it runs, other threads may cancel it and read its results. Disposing
/// of it cancels a run.
/// </summary>
public sealed unsafe partial class Optimizer : NativeObject
{
    private readonly OptimizerHandle _handle;
    private volatile ProblemShape _problem;

    /// <summary>Makes an optimizer for the problem as it is now.</summary>
    /// <param name="problem">It may then be changed or disposed of.</param>
    /// <param name="algorithm">One of <see cref="ListAlgorithms"/>, such as "de". Null is "auto".</param>
    /// <param name="options">Null keeps the defaults.</param>
    /// <param name="device">With null, zekit picks one by the size of the job.</param>
    public Optimizer(Problem problem, string? algorithm = null, OptimizerOptions? options = null, Device? device = null)
        : base(Made(zekit_optimizer_new(Device.HandleOf(device), HandleOf(problem), algorithm, out var handle), handle))
    {
        (_handle, _problem) = (handle, new(problem));
        Check(zekit_optimizer_set_progress_callback(handle, &OnProgress, null));
        Set(options ?? new());
    }

    private OptimizerHandle Handle => Live<OptimizerHandle>();

    /// <summary>Describes every algorithm and its options.</summary>
    public static IReadOnlyList<AlgorithmInfo> ListAlgorithms() => ListOf(
        zekit_algorithm_count, zekit_algorithm_info, (index, name, about) => new AlgorithmInfo(name, about, OptionsOf(index)));

    /// <summary>Sets the options that are not null. Raise a budget and run again to carry on.</summary>
    public Optimizer Set(OptimizerOptions options)
    {
        ArgumentNullException.ThrowIfNull(options);
        Options.Apply(options.All, (name, value) => zekit_optimizer_set_text(Handle, name, value));
        return this;
    }

    /// <summary>Sets any option that is a number, such as "weight".</summary>
    public Optimizer Set(string name, double value)
    {
        Check(zekit_optimizer_set(Handle, name, value));
        return this;
    }

    /// <summary>Sets any option from text, such as "topology" to "ring".</summary>
    public Optimizer Set(string name, string value)
    {
        Check(zekit_optimizer_set_text(Handle, name, value));
        return this;
    }

    /// <summary>Starts again on the problem as it is now, keeping the options.</summary>
    public void SetProblem(Problem problem)
    {
        ProblemHandle handle = HandleOf(problem);
        var shape = new ProblemShape(problem);
        ZekitStatus status = zekit_optimizer_set_problem(Handle, handle);
        if (status == ZekitStatus.Ok)
        {
            _problem = shape;
        }
        Check(status);
    }

    /// <summary>Runs until there is a reason to stop. After a cancel, another call carries on.</summary>
    /// <param name="progress">Is told after each step, about ten times a second, on the thread that runs.</param>
    /// <param name="cancellationToken">Ends the run early. Its best point can still be read.</param>
    /// <exception cref="OperationCanceledException">The run was cancelled.</exception>
    /// <exception cref="ZekitException">No point was feasible, or every evaluation gave NaN.</exception>
    public StopReason Run(IProgress<OptimizerProgress>? progress = null, CancellationToken cancellationToken = default)
    {
        OptimizerHandle handle = Handle;
        using var lease = new Lease(handle);
        using var call = new CallScope(_problem.Callback, progress is null ? null : _ => progress.Report(ProgressOf(handle)));
        call.Finish(Cancellation.Run(handle, zekit_optimizer_run, zekit_optimizer_cancel, cancellationToken), cancellationToken);
        return StateOf(handle).Stop.GetValueOrDefault();
    }

    /// <summary>As <see cref="Run"/>, on a thread of its own.</summary>
    /// <inheritdoc cref="Run"/>
    public Task<StopReason> RunAsync(
        IProgress<OptimizerProgress>? progress = null, CancellationToken cancellationToken = default)
    {
        _ = Handle;
        return Waiting.Run(() => Run(progress, cancellationToken), cancellationToken);
    }

    /// <summary>Runs for well under a second. Gives null while there is more to do.</summary>
    public StopReason? Step()
    {
        using var call = new CallScope(_problem.Callback);
        byte* name = null;
        ZekitStatus status = zekit_optimizer_step(Handle, &name);
        StopReason? stop = ParseOptional<StopReason>(name);
        call.Rethrow(stop == StopReason.Cancelled);
        Check(status);
        return stop;
    }

    /// <summary>Asks the run in progress, or else the next one, to stop, and returns at once.</summary>
    public void Cancel() => Check(zekit_optimizer_cancel(Handle));

    /// <summary>Goes back to before the first generation, keeping the options and the compiled code.</summary>
    public void Reset() => Check(zekit_optimizer_reset(Handle));

    /// <summary>Hands out up to <paramref name="capacity"/> points of a problem that has no objective.</summary>
    public Candidates Ask(int capacity)
    {
        int dimensions = _problem.Dimensions;
        ulong[] ids = new ulong[Size(capacity)];
        double[,] points = new double[capacity, dimensions];
        nint count;
        byte* stop;
        fixed (ulong* id = ids)
        fixed (double* x = Flat(points))
        {
            Check(zekit_optimizer_ask(Handle, id, capacity, x, points.Length, &count, &stop));
        }
        return new(count < capacity ? ids[..(int)count] : ids, FirstRows(points, count), ParseOptional<StopReason>(stop));
    }

    /// <summary>Takes a row of objectives and of declared constraints for each id, in any order and portions.</summary>
    public void Tell(ReadOnlySpan<ulong> ids, ReadOnlySpan<double> values, ReadOnlySpan<double> constraints = default)
    {
        fixed (ulong* id = ids)
        fixed (double* f = values, g = constraints)
        {
            Check(zekit_optimizer_tell(Handle, id, ids.Length, f, values.Length, g, constraints.Length));
        }
    }

    /// <summary>A checkpoint of the whole run and its options.</summary>
    public byte[] Save()
    {
        void* data;
        nint bytes;
        using CheckpointHandle checkpoint = Made(zekit_optimizer_save(Handle, out var made, &data, &bytes), made);
        return Bytes(data, bytes);
    }

    /// <summary>Saves a checkpoint to a file. If that fails or the process dies, the file is as it was.</summary>
    public void Save(string path) => Check(zekit_optimizer_save_file(Handle, path));

    /// <summary>Takes up a saved run of the same problem and algorithm, from any device.</summary>
    public void Restore(ReadOnlySpan<byte> checkpoint)
    {
        fixed (byte* data = checkpoint)
        {
            Check(zekit_optimizer_restore(Handle, data, checkpoint.Length));
        }
    }

    /// <inheritdoc cref="Restore(ReadOnlySpan{byte})"/>
    public void Restore(string path) => Check(zekit_optimizer_restore_file(Handle, path));

    private protected override void OnDisposing() => zekit_optimizer_cancel(_handle);

    private static double[,] FirstRows(double[,] matrix, nint count)
    {
        if (count == matrix.GetLength(0))
        {
            return matrix;
        }
        double[,] fewer = new double[count, matrix.GetLength(1)];
        Array.Copy(matrix, fewer, fewer.Length);
        return fewer;
    }

    private static ProblemHandle HandleOf(Problem problem)
    {
        ArgumentNullException.ThrowIfNull(problem);
        return problem.Handle;
    }

    private static OptionInfo[] OptionsOf(nint algorithm) => Options.List(
        count => zekit_option_count(algorithm, count),
        (index, name, description, values, usual) => zekit_option_info(algorithm, index, name, description, values, usual));

    [UnmanagedCallersOnly]
    private static int OnProgress(void* userData, nint optimizer) => CallScope.ReportProgress();

    /// <summary>What an optimizer must remember of a problem, which may change or go.</summary>
    private sealed class ProblemShape(Problem problem)
    {
        public Callback? Callback { get; } = problem.Callback;

        public (string Name, int Length)[] Layout { get; } = problem.Layout;

        public int Dimensions { get; } = problem.Dimensions;

        public int Objectives { get; } = problem.ObjectiveCount;

        public int Constraints { get; } = problem.ConstraintCounts.Inequalities + problem.ConstraintCounts.Equalities;
    }
}
