namespace Zekit;

/// <summary>A round trip: every city once, from city 0, and its length with the way back.</summary>
public sealed record Tour(int[] Order, double Length);

/// <summary>
/// An ant colony that searches for the shortest tour. While it runs, other threads may cancel it and read its results.
/// Disposing of it cancels a run.
/// </summary>
public sealed unsafe class Colony : NativeObject
{
    private readonly ColonyHandle _handle;
    private readonly int _cities;

    private Colony(ColonyHandle handle, int cities) : base(handle)
    {
        (_handle, _cities) = (handle, cities);
        Check(zekit_colony_set_progress_callback(handle, &OnProgress, null));
    }

    /// <summary>How far the run has come. An evaluation is one ant's tour.</summary>
    public OptimizerProgress Progress => ProgressOf(Handle);

    /// <summary>Why it stopped, and where it ran. It has no precision.</summary>
    public OptimizerState State => StateOf(Handle);

    private ColonyHandle Handle => Live<ColonyHandle>();

    /// <summary>Makes a colony for cities at points.</summary>
    /// <param name="points">A row of 1 to 3 coordinates for each city.</param>
    /// <param name="metric">"euclidean", which null means, "manhattan", "chebyshev", "haversine" or one of TSPLIB's.</param>
    /// <param name="device">With null, zekit picks one by the size of the job.</param>
    public static Colony FromPoints(double[,] points, string? metric = null, Device? device = null)
    {
        ArgumentNullException.ThrowIfNull(points);
        (int cities, int dimensions) = (points.GetLength(0), points.GetLength(1));
        fixed (double* start = Flat(points))
        {
            ZekitStatus status = zekit_colony_from_points(Device.HandleOf(device), start, cities, dimensions, metric, out var made);
            return new(Made(status, made), cities);
        }
    }

    /// <summary>Makes a colony from a row for each city, of the distances from it. Infinity bars a way.</summary>
    public static Colony FromMatrix(double[,] distances, Device? device = null)
    {
        ArgumentNullException.ThrowIfNull(distances);
        int cities = distances.GetLength(0);
        if (distances.GetLength(1) != cities)
        {
            throw new ArgumentException("A matrix of distances must be square.", nameof(distances));
        }
        fixed (double* start = Flat(distances))
        {
            return new(Made(zekit_colony_from_matrix(Device.HandleOf(device), start, cities, out var made), made), cities);
        }
    }

    /// <summary>Describes every option.</summary>
    public static IReadOnlyList<OptionInfo> ListOptions() => Options.List(zekit_colony_option_count, zekit_colony_option_info);

    /// <summary>Sets the options that are not null. A colony has no polish and no precision.</summary>
    public Colony Set(OptimizerOptions options)
    {
        ArgumentNullException.ThrowIfNull(options);
        Options.Apply(options.All, (name, value) => zekit_colony_set_text(Handle, name, value));
        return this;
    }

    /// <summary>Sets any option, such as "evaporation".</summary>
    public Colony Set(string name, double value)
    {
        Check(zekit_colony_set(Handle, name, value));
        return this;
    }

    /// <summary>Sets any option from text, such as "seconds" to "none".</summary>
    public Colony Set(string name, string value)
    {
        Check(zekit_colony_set_text(Handle, name, value));
        return this;
    }

    /// <summary>Runs until there is a reason to stop. After a cancel, another call carries on.</summary>
    /// <param name="progress">Is told after each step, about ten times a second, on the thread that runs.</param>
    /// <param name="cancellationToken">Ends the run early. Its best tour can still be read.</param>
    /// <exception cref="OperationCanceledException">The run was cancelled.</exception>
    /// <exception cref="ZekitException">Every tour that it found takes a barred way.</exception>
    public StopReason Run(IProgress<OptimizerProgress>? progress = null, CancellationToken cancellationToken = default)
    {
        ColonyHandle handle = Handle;
        using var lease = new Lease(handle);
        using var call = new CallScope(null, progress is null ? null : _ => progress.Report(ProgressOf(handle)));
        call.Finish(Cancellation.Run(handle, zekit_colony_run, zekit_colony_cancel, cancellationToken), cancellationToken);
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

    /// <summary>Runs for about a tenth of a second. Gives null while there is more to do.</summary>
    public StopReason? Step()
    {
        using var call = new CallScope(null);
        byte* name = null;
        call.Finish(zekit_colony_step(Handle, &name));
        return ParseOptional<StopReason>(name);
    }

    /// <summary>Asks the run in progress, or else the next one, to stop, and returns at once.</summary>
    public void Cancel() => Check(zekit_colony_cancel(Handle));

    /// <summary>Goes back to before the first step, keeping the options.</summary>
    public void Reset() => Check(zekit_colony_reset(Handle));

    /// <summary>The shortest tour so far.</summary>
    /// <exception cref="ZekitException">There is none yet.</exception>
    public Tour GetBest()
    {
        int[] order = new int[_cities];
        double length;
        fixed (int* start = order)
        {
            Check(zekit_colony_best(Handle, (uint*)start, _cities, &length));
        }
        return new(order, length);
    }

    private protected override void OnDisposing() => zekit_colony_cancel(_handle);

    private static OptimizerProgress ProgressOf(ColonyHandle handle)
    {
        ulong generations, tours;
        double seconds, fraction, length;
        Check(zekit_colony_progress(handle, &generations, &tours, &seconds, &fraction, &length));
        return new((long)generations, (long)tours, TimeSpan.FromSeconds(seconds), fraction, length);
    }

    private static OptimizerState StateOf(ColonyHandle handle)
    {
        byte* stop, device;
        Check(zekit_colony_state(handle, &stop, &device));
        return new(ParseOptional<StopReason>(stop), OptionalText(device), null);
    }

    [UnmanagedCallersOnly]
    private static int OnProgress(void* userData, nint colony) => CallScope.ReportProgress();
}
