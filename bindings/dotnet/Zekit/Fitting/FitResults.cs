using System.Collections;

namespace Zekit;

/// <summary>One value of a parameter. Its standard error is NaN where the flag says that there can be none.</summary>
public readonly record struct FittedValue(double Value, double Error, FitFlag Flag);

/// <summary>What a fit found for each of its data sets.</summary>
[System.Diagnostics.CodeAnalysis.SuppressMessage("Naming", "CA1710", Justification = "The plural says as much.")]
public sealed class FitResults : IReadOnlyList<FitResult>
{
    internal FitResults(
        (string, int)[] layout, double[] values, double[] errors, FitFlag[] flags, double[] covariance, FitOutcome[] outcomes,
        uint[] iterations, double[] rss) =>
        (Layout, Values, Errors, Flags, Covariance, Outcomes, Iterations, Rss) =
        (layout, values, errors, flags, covariance, outcomes, iterations, rss);

    /// <summary>How many data sets there are.</summary>
    public int Count => Outcomes.Length;

    internal (string Name, int Length)[] Layout { get; }

    internal double[] Values { get; }

    internal double[] Errors { get; }

    internal FitFlag[] Flags { get; }

    internal double[] Covariance { get; }

    internal FitOutcome[] Outcomes { get; }

    internal uint[] Iterations { get; }

    internal double[] Rss { get; }

    /// <summary>The result of one set.</summary>
    public FitResult this[int index]
    {
        get
        {
            ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual(Size(index), Count, nameof(index));
            return new(this, index);
        }
    }

    /// <inheritdoc/>
    public IEnumerator<FitResult> GetEnumerator() => Enumerable.Range(0, Count).Select(set => this[set]).GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

/// <summary>What a fit found for one data set. Values are in the order in which their parameters were added.</summary>
public sealed class FitResult
{
    private readonly FitResults _all;
    private readonly int _set;
    private readonly int _width;

    internal FitResult(FitResults all, int set) => (_all, _set, _width) = (all, set, all.Values.Length / all.Count);

    /// <summary>How it ended.</summary>
    public FitOutcome Outcome => _all.Outcomes[_set];

    /// <summary>How often the last descent evaluated the model.</summary>
    public int Iterations => (int)_all.Iterations[_set];

    /// <summary>The sum of the squared residuals, each times its weight, whatever the loss.</summary>
    public double Rss => _all.Rss[_set];

    /// <summary>The values of all parameters.</summary>
    public ReadOnlySpan<double> Values => _all.Values.AsSpan(_set * _width, _width);

    /// <summary>Their standard errors.</summary>
    public ReadOnlySpan<double> Errors => _all.Errors.AsSpan(_set * _width, _width);

    /// <summary>Whether each has a standard error, and if not, why.</summary>
    public ReadOnlySpan<FitFlag> Flags => _all.Flags.AsSpan(_set * _width, _width);

    /// <summary>A parameter, or one of its several values.</summary>
    public FittedValue this[string parameter, int index = 0]
    {
        get
        {
            (int start, int length) = Locate(_all.Layout, parameter, "The fit has no parameter");
            ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual(Size(index), length, nameof(index));
            return new(Values[start + index], Errors[start + index], Flags[start + index]);
        }
    }

    /// <summary>The values' covariance: 0 where either is fixed, and otherwise NaN where either has no error.</summary>
    public double[,] GetCovariance()
    {
        double[,] matrix = new double[_width, _width];
        _all.Covariance.AsSpan(_set * matrix.Length, matrix.Length).CopyTo(Flat(matrix));
        return matrix;
    }
}
