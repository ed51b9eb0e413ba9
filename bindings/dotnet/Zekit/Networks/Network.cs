namespace Zekit;

/// <summary>A network's options. One that is null keeps its default.</summary>
public sealed record NetworkOptions
{
    /// <summary>The step in ms.</summary>
    public double? TimeStep { get; init; }

    /// <summary>How many copies run side by side. They share their connections, and have their own values.</summary>
    public int? Copies { get; init; }

    /// <summary>Whether the copies draw the same random numbers.</summary>
    public bool? SharesNoise { get; init; }

    /// <summary>Chooses the random numbers.</summary>
    public long? Seed { get; init; }

    /// <summary>The type to compute in.</summary>
    public Precision? Precision { get; init; }

    internal (string, IConvertible?)[] All =>
    [
        ("dt", TimeStep), ("copies", Copies), ("noise", Options.Choose(SharesNoise, "shared", "own")), ("seed", Seed),
        ("precision", Precision?.Name()),
    ];
}

/// <summary>The steps done and what time that is in ms; and after the first run, its device and precision.</summary>
public readonly record struct NetworkState(long Steps, double Time, string? Device, Precision? Precision);

/// <summary>
/// A spiking network: populations of neurons, the projections between them, their state and what was recorded. Plain
/// numbers are in ms, mV, pA, nS and pF. While it runs, other threads may make any call but another run. Disposing of
/// it cancels a run.
/// </summary>
public sealed unsafe partial class Network : NativeObject
{
    private readonly NetworkHandle _handle;

    /// <summary>Makes an empty network. Without a device, zekit picks one. Every device gives the same spikes.</summary>
    public Network(NetworkOptions? options = null, Device? device = null)
        : base(Made(zekit_network_new(Device.HandleOf(device), out var handle), handle))
    {
        _handle = handle;
        Check(zekit_network_set_progress_callback(handle, &OnProgress, null));
        Set(options ?? new());
    }

    /// <summary>How far it has run, and where.</summary>
    public NetworkState State
    {
        get
        {
            ulong steps;
            double time;
            byte* device, precision;
            Check(zekit_network_state(Handle, &steps, &time, &device, &precision));
            return new((long)steps, time, OptionalText(device), ParseOptional<Precision>(precision));
        }
    }

    internal NetworkHandle Handle => Live<NetworkHandle>();

    /// <summary>Sets the options that are not null. The seed may change at any time.</summary>
    public void Set(NetworkOptions options)
    {
        ArgumentNullException.ThrowIfNull(options);
        Options.Apply(options.All, (name, value) => zekit_network_set_option(Handle, name, value));
    }

    /// <summary>Runs for so many ms more, to the nearest step. After a cancel, another call carries on.</summary>
    /// <param name="milliseconds">The network's own time.</param>
    /// <param name="progress">Is told the fraction done, about ten times a second, on the thread that runs.</param>
    /// <param name="cancellationToken">Ends the run early, between two steps.</param>
    /// <exception cref="OperationCanceledException">The run was cancelled.</exception>
    public void Run(double milliseconds, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        NetworkHandle handle = Handle;
        cancellationToken.ThrowIfCancellationRequested();
        using var call = new CallScope(null, fraction =>
        {
            progress?.Report(fraction);
            if (fraction < 1)
            {
                cancellationToken.ThrowIfCancellationRequested();
            }
        });
        call.Finish(zekit_network_run(handle, milliseconds), cancellationToken);
    }

    /// <summary>As <see cref="Run"/>, on a thread of its own.</summary>
    /// <inheritdoc cref="Run"/>
    public Task RunAsync(double milliseconds, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        _ = Handle;
        return Waiting.Run(() => Run(milliseconds, progress, cancellationToken), cancellationToken);
    }

    /// <summary>Runs a number of steps. One at a time is cheap.</summary>
    public void Step(long steps = 1)
    {
        // Inside an optimizer's objective, the progress of the scope around this one is not ours to report.
        using var call = new CallScope(null);
        call.Finish(zekit_network_step(Handle, (ulong)Size(steps)));
    }

    /// <summary>Asks the run in progress, or else the next one, to stop, and returns at once.</summary>
    public void Cancel() => Check(zekit_network_cancel(Handle));

    /// <summary>A checkpoint of the time, every value and the spikes in flight. Records are not saved.</summary>
    public byte[] Save()
    {
        void* data;
        nint bytes;
        using CheckpointHandle checkpoint = Made(zekit_network_save(Handle, out var made, &data, &bytes), made);
        return Bytes(data, bytes);
    }

    /// <summary>Saves a checkpoint to a file. If that fails or the process dies, the file is as it was.</summary>
    public void Save(string path) => Check(zekit_network_save_file(Handle, path));

    /// <summary>Goes to a saved state of the same populations and projections, and empties the records.</summary>
    public void Restore(ReadOnlySpan<byte> checkpoint)
    {
        fixed (byte* data = checkpoint)
        {
            Check(zekit_network_restore(Handle, data, checkpoint.Length));
        }
    }

    /// <inheritdoc cref="Restore(ReadOnlySpan{byte})"/>
    public void Restore(string path) => Check(zekit_network_restore_file(Handle, path));

    /// <summary>Empties every record. Recording goes on.</summary>
    public void ClearRecords() => Check(zekit_network_clear_records(Handle));

    private protected override void OnDisposing() => zekit_network_cancel(_handle);

    [UnmanagedCallersOnly]
    private static int OnProgress(void* userData, nint network, double fraction) => CallScope.ReportProgress(fraction);
}
