namespace Zekit;

/// <summary>The selector of the device that did most of a run, the precision of its results, and how long it took.</summary>
public readonly record struct FitState(string Device, Precision Precision, TimeSpan Elapsed);

public sealed unsafe partial class Fit
{
    private delegate ZekitStatus Reader<T>(FitHandle fit, T* destination, nint length) where T : unmanaged;

    /// <summary>Where and how the last run went.</summary>
    public FitState State
    {
        get
        {
            byte* device, precision;
            double seconds;
            Check(zekit_fit_state(Handle, &device, &precision, &seconds));
            return new(Text(device), Parse<Precision>(precision), TimeSpan.FromSeconds(seconds));
        }
    }

    /// <summary>The columns that the model's right side reads, in the order in which they were first set.</summary>
    public IReadOnlyList<string> Predictors => ListOf(count => zekit_fit_shape(Handle, null, null, null, count), index =>
    {
        using var lease = new Lease(Handle);
        byte* name;
        Check(zekit_fit_predictor(Handle, index, &name));
        return Text(name);
    });

    private (nint Values, nint Rows, nint Sets, nint Predictors) Sizes
    {
        get
        {
            nint values, rows, sets, predictors;
            Check(zekit_fit_shape(Handle, &values, &rows, &sets, &predictors));
            return (values, rows, sets, predictors);
        }
    }

    /// <summary>What the last run found for its one data set.</summary>
    /// <exception cref="InvalidOperationException">It was a batch.</exception>
    public FitResult GetResult() => Sizes.Sets == 1
        ? GetResults()[0]
        : throw new InvalidOperationException($"The fit has {Sizes.Sets} data sets. Use {nameof(GetResults)}.");

    /// <summary>What the last run found for each data set. It is a copy, which later changes leave alone.</summary>
    public FitResults GetResults()
    {
        lock (_layout)
        {
            (nint values, _, nint sets, _) = Sizes;
            return new(
                [.. _layout], Read<double>(zekit_fit_parameters, sets * values), Read<double>(zekit_fit_errors, sets * values),
                Read<FitFlag>(zekit_fit_flags, sets * values), Read<double>(zekit_fit_covariance, sets * values * values),
                Read<FitOutcome>(zekit_fit_outcomes, sets), Read<uint>(zekit_fit_iterations, sets),
                Read<double>(zekit_fit_rss, sets));
        }
    }

    /// <summary>The model's left side less its right side in each row, without any weights, one set after another.</summary>
    public double[] GetResiduals()
    {
        (_, nint rows, nint sets, _) = Sizes;
        return Read<double>(zekit_fit_residuals, sets * rows);
    }

    /// <summary>The right side of the model in new rows.</summary>
    /// <param name="predictors">A column for each of <see cref="Predictors"/>, one after another.</param>
    /// <param name="set">Whose parameters to use.</param>
    /// <returns>A value for each row, or just one if the model reads no column.</returns>
    public double[] Predict(ReadOnlySpan<double> predictors, int set = 0)
    {
        nint columns = Sizes.Predictors;
        double[] values = new double[columns == 0 ? 1 : predictors.Length / columns];
        Predict(predictors, values, set);
        return values;
    }

    /// <summary>As <see cref="Predict(ReadOnlySpan{double}, int)"/>, without allocating.</summary>
    public void Predict(ReadOnlySpan<double> predictors, Span<double> values, int set = 0)
    {
        fixed (double* input = predictors, output = values)
        {
            Check(zekit_fit_predict(Handle, Size(set), input, predictors.Length, output, values.Length));
        }
    }

    private T[] Read<T>(Reader<T> reader, nint length) where T : unmanaged
    {
        T[] array = GC.AllocateUninitializedArray<T>(checked((int)length));
        fixed (T* destination = array)
        {
            Check(reader(Handle, destination, length));
        }
        return array;
    }
}
