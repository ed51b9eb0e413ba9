namespace Zekit;

public sealed unsafe partial class Optimizer
{
    /// <summary>How often this run has received migrants.</summary>
    public long Migrations
    {
        get
        {
            ulong count;
            Check(zekit_optimizer_migrations(Handle, &count));
            return (long)count;
        }
    }

    /// <summary>Pauses once so many generations have finished, and gives null; or says why it has stopped.</summary>
    /// <exception cref="OperationCanceledException">The run was cancelled.</exception>
    public StopReason? RunUntil(long generation, CancellationToken cancellationToken = default)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(generation);
        using var call = new CallScope(_problem.Callback);
        StopReason? stop = null;
        ZekitStatus Advance(OptimizerHandle handle)
        {
            byte* name = null;
            ZekitStatus status = zekit_optimizer_run_until(handle, (ulong)generation, &name);
            stop = ParseOptional<StopReason>(name);
            return stop == StopReason.Cancelled ? ZekitStatus.Cancelled : status;
        }
        ZekitStatus outcome = Cancellation.Run(Handle, Advance, zekit_optimizer_cancel, cancellationToken);
        call.Rethrow(outcome == ZekitStatus.Cancelled);
        if (outcome == ZekitStatus.Cancelled)
        {
            throw new OperationCanceledException("The run was cancelled.", cancellationToken);
        }
        Check(outcome, cancellationToken);
        return stop;
    }

    /// <summary>Up to <paramref name="capacity"/> good points for other searches, a row each.</summary>
    public double[,] SendMigrants(int capacity)
    {
        double[,] points = new double[Size(capacity), _problem.Dimensions];
        nint count;
        fixed (double* x = Flat(points))
        {
            Check(zekit_optimizer_send_migrants(Handle, capacity, x, points.Length, &count));
        }
        return FirstRows(points, count);
    }

    /// <summary>Takes rows of points from other searches. They are evaluated before the next generation.</summary>
    public void ReceiveMigrants(double[,] points) => ReceiveMigrants(Rows(points, _problem.Dimensions, nameof(points)));

    /// <inheritdoc cref="ReceiveMigrants(double[,])"/>
    public void ReceiveMigrants(ReadOnlySpan<double> points)
    {
        fixed (double* x = points)
        {
            Check(zekit_optimizer_receive_migrants(Handle, x, points.Length));
        }
    }

    /// <summary>One front from those of several searches of this problem.</summary>
    public Front MergeFronts(IEnumerable<Front> fronts)
    {
        ArgumentNullException.ThrowIfNull(fronts);
        ProblemShape problem = _problem;
        List<double> points = [], values = [], violations = [];
        foreach (Front part in fronts)
        {
            points.AddRange(Rows(part.Points, problem.Dimensions, nameof(fronts)));
            values.AddRange(Rows(part.Values, problem.Objectives, nameof(fronts)));
            violations.AddRange(Enumerable.Repeat(part.Violation, part.Count));
        }
        fixed (double* x = points.ToArray(), f = values.ToArray(), v = violations.ToArray())
        {
            using FrontHandle front = Made(
                zekit_optimizer_merge_fronts(Handle, x, points.Count, f, values.Count, v, violations.Count, out var made), made);
            return Read(front, problem);
        }
    }

    private static ReadOnlySpan<double> Rows(double[,] matrix, int width, string name)
    {
        ReadOnlySpan<double> flat = Flat(matrix, name);
        return flat.IsEmpty || matrix.GetLength(1) == width
            ? flat
            : throw new ArgumentException($"A row must have {width} numbers, not {matrix.GetLength(1)}.", name);
    }
}
