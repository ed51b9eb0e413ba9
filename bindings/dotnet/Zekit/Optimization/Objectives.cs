namespace Zekit;

/// <summary>The objective's value at one point, or NaN if the evaluation failed.</summary>
public delegate double Objective(ReadOnlySpan<double> x);

/// <summary>Writes a value for each row of <paramref name="points"/>. The values come filled with NaN.</summary>
public delegate void BatchObjective(ReadOnlySpan<double> points, Span<double> values);

/// <summary>
/// Writes the objectives and the declared constraints of one point, or a row of each for every point of a batch.
/// Both come filled with NaN, and one that is left says that the point's evaluation failed.
/// </summary>
public delegate void Evaluation(ReadOnlySpan<double> points, Span<double> values, Span<double> constraints);

/// <summary>Points to evaluate on a device. All of it lasts until the callback returns.</summary>
/// <param name="Queue">Where to add the work, which zekit waits for.</param>
/// <param name="Points">A row for each point. Never write to it.</param>
/// <param name="Values">A row of objectives to write for each point.</param>
/// <param name="Constraints">A row of the declared constraints to write for each point, if there are any.</param>
/// <param name="Count">How many points there are.</param>
/// <param name="Dimensions">How many values a point has.</param>
public sealed record DeviceBatch<T>(
    DeviceQueue Queue, DeviceBuffer<T> Points, DeviceBuffer<T> Values, DeviceBuffer<T>? Constraints, int Count, int Dimensions)
    where T : unmanaged;

/// <summary>The type that an objective is computed in.</summary>
public enum Precision
{
    /// <summary>32-bit floats.</summary>
    F32,
    /// <summary>64-bit floats.</summary>
    F64,
}

/// <summary>Which values of an objective are better.</summary>
public enum Sense
{
    /// <summary>Lesser ones.</summary>
    Min,
    /// <summary>Greater ones.</summary>
    Max,
}

public sealed unsafe partial class Problem
{
    /// <summary>The delegate that evaluates it, which its optimizers keep alive too.</summary>
    internal Callback? Callback { get; private set; }

    /// <summary>Adds an objective as a formula, such as "sum(x^2)". Add its variables and data first.</summary>
    public Problem AddObjective(string formula) => Then(zekit_problem_add_objective(Handle, formula));

    /// <summary>Gives the objective as a function of one point.</summary>
    /// <param name="objective">What it throws ends the run, which throws the same.</param>
    /// <param name="threads">How many may call it at once, or 0 for one on each core. It changes no result.</param>
    public Problem AddObjective(Objective objective, int threads = 1) => AddPoints(new(objective), threads, &Callback.OnValue);

    /// <summary>Gives the declared objectives and constraints as a function of one point.</summary>
    /// <inheritdoc cref="AddObjective(Objective, int)"/>
    public Problem AddObjective(Evaluation objective, int threads = 1) => AddPoints(new(objective), threads, &Callback.OnPoint);

    /// <summary>Gives the objective as a kernel, with the arguments that it has now. A module's needs a precision.</summary>
    public Problem AddObjective(Kernel kernel, Precision? precision = null) =>
        Then(zekit_problem_add_kernel_objective(Handle, Kernel.HandleOf(kernel), precision?.Name()));

    /// <summary>Gives the objective as a function of many points at once.</summary>
    public Problem AddBatchObjective(BatchObjective objective)
    {
        var callback = new Callback(objective);
        return Keep(callback, zekit_problem_add_batch_objective(Handle, &Callback.OnBatch, callback.UserData));
    }

    /// <summary>Gives the declared objectives and constraints as a function of many points at once.</summary>
    public Problem AddBatchObjective(Evaluation objective)
    {
        var callback = new Callback(objective);
        return Keep(callback, zekit_problem_add_batch_callback(Handle, &Callback.OnRows, callback.UserData));
    }

    /// <summary>Gives the objective as a function on a device's buffers, of floats or doubles.</summary>
    public Problem AddDeviceObjective<T>(Action<DeviceBatch<T>> objective, Device? device = null) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(objective);
        var callback = new Callback((LentBatch lent) =>
        {
            using var queue = new DeviceQueue(NativeHandle.Borrow<QueueHandle>(lent.Queue));
            using var points = Rows(lent.Points, lent.Dimensions);
            using var values = Rows(lent.Values, lent.Objectives);
            using var constraints = lent.Constraints == 0 ? null : Rows(lent.Constraints, lent.Declared);
            objective(new(queue, points, values, constraints, (int)lent.Count, (int)lent.Dimensions));

            DeviceBuffer<T> Rows(nint handle, nint width) => new(NativeHandle.Borrow<BufferHandle>(handle), lent.Count * width);
        });
        return Keep(callback, zekit_problem_add_device_callback(
            Handle, Device.HandleOf(device), Element<T>(), &Callback.OnBuffers, callback.UserData));
    }

    private Problem AddPoints(
        Callback callback, int threads, delegate* unmanaged<void*, double*, nint, double*, nint, double*, nint, int> entry) =>
        Keep(callback, zekit_problem_add_point_callback(Handle, Size(threads), entry, callback.UserData));

    private Problem Keep(Callback callback, ZekitStatus status)
    {
        if (status == ZekitStatus.Ok)
        {
            Callback = callback;
        }
        return Then(status);
    }
}
