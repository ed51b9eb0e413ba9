namespace Zekit;

/// <summary>How far a run has come. The fraction of its budget is from 0 to 1; the best is NaN until there is one.</summary>
public readonly record struct OptimizerProgress(
    long Generations, long Evaluations, TimeSpan Elapsed, double Fraction, double Best);

/// <summary>Why a run stopped, its device's selector, and the precision of its best value, once each is known.</summary>
public readonly record struct OptimizerState(StopReason? Stop, string? Device, Precision? Precision);

/// <summary>A generation that improved the best feasible value, and the evaluations made by its end.</summary>
public readonly record struct Improvement(long Evaluations, double Value);

/// <summary>The points that no other dominates: a row of each matrix for each, by the first objective.</summary>
/// <param name="Points">Their coordinates.</param>
/// <param name="Values">Their objectives.</param>
/// <param name="Violation">What each misses the constraints by: 0, unless no feasible point was found.</param>
public sealed record Front(double[,] Points, double[,] Values, double Violation)
{
    /// <summary>How many points there are.</summary>
    public int Count => Points.GetLength(0);
}

/// <summary>The best point of a run. While none has met the constraints, it is the one that came nearest.</summary>
public sealed class Solution
{
    private readonly (string Name, int Length)[] _layout;

    internal Solution((string, int)[] layout, double[] x, double value, double[] constraints, double violation) =>
        (_layout, X, Value, Constraints, Violation) = (layout, x, value, constraints, violation);

    /// <summary>The values of all variables.</summary>
    public double[] X { get; }

    /// <summary>The objective there.</summary>
    public double Value { get; }

    /// <summary>The inequalities there, and then the equalities.</summary>
    public double[] Constraints { get; }

    /// <summary>The sum of what the constraints are missed by.</summary>
    public double Violation { get; }

    /// <summary>Whether it meets every constraint.</summary>
    public bool IsFeasible => Violation == 0;

    /// <summary>The values of one variable.</summary>
    public double[] this[string variable]
    {
        get
        {
            (int start, int length) = Locate(_layout, variable, "The problem has no variable");
            return X[start..(start + length)];
        }
    }
}

public sealed unsafe partial class Optimizer
{
    /// <summary>How far the run has come.</summary>
    public OptimizerProgress Progress => ProgressOf(Handle);

    /// <summary>Why it stopped, and where and how it ran.</summary>
    public OptimizerState State => StateOf(Handle);

    /// <summary>Which precisions the run has used and why, in words for people. Null before the first step.</summary>
    public string? PrecisionNote
    {
        get
        {
            byte* note;
            Check(zekit_optimizer_precision_note(Handle, &note));
            return OptionalText(note);
        }
    }

    /// <summary>The best point so far.</summary>
    /// <exception cref="ZekitException">There is none yet.</exception>
    public Solution GetBest()
    {
        ProblemShape problem = _problem;
        double[] point = new double[problem.Dimensions], constraints = new double[problem.Constraints];
        double value, violation;
        fixed (double* x = point, g = constraints)
        {
            Check(zekit_optimizer_solution(Handle, x, point.Length, g, constraints.Length, &value, &violation));
        }
        return new(problem.Layout, point, value, constraints, violation);
    }

    /// <summary>Writes the best point so far and gives its value, without allocating.</summary>
    public double GetBest(Span<double> x)
    {
        double value;
        fixed (double* point = x)
        {
            Check(zekit_optimizer_best(Handle, point, x.Length, &value));
        }
        return value;
    }

    /// <summary>The best trade-offs among several objectives, as of the last generation.</summary>
    public Front GetFront()
    {
        ProblemShape problem = _problem;
        using FrontHandle front = Made(zekit_optimizer_front(Handle, out var made), made);
        return Read(front, problem);
    }

    /// <summary>The generations that improved the best feasible value, oldest first.</summary>
    public IReadOnlyList<Improvement> GetHistory()
    {
        nint count;
        Check(zekit_optimizer_history_count(Handle, &count));
        ulong[] evaluations = new ulong[count];
        double[] values = new double[count];
        fixed (ulong* spent = evaluations)
        fixed (double* best = values)
        {
            Check(zekit_optimizer_history(Handle, spent, best, values.Length, &count));
        }
        return [.. evaluations.Zip(values, (spent, best) => new Improvement((long)spent, best)).Take((int)count)];
    }

    private static Front Read(FrontHandle front, ProblemShape problem)
    {
        nint count;
        double violation;
        Check(zekit_front_info(front, &count, &violation));
        double[,] points = new double[count, problem.Dimensions], values = new double[count, problem.Objectives];
        fixed (double* x = Flat(points), f = Flat(values))
        {
            Check(zekit_front_read(front, x, points.Length, f, values.Length));
        }
        return new(points, values, violation);
    }

    private static OptimizerProgress ProgressOf(OptimizerHandle handle)
    {
        ulong generations, evaluations;
        double seconds, fraction, best;
        Check(zekit_optimizer_progress(handle, &generations, &evaluations, &seconds, &fraction, &best));
        return new((long)generations, (long)evaluations, TimeSpan.FromSeconds(seconds), fraction, best);
    }

    private static OptimizerState StateOf(OptimizerHandle handle)
    {
        byte* stop, device, precision;
        Check(zekit_optimizer_state(handle, &stop, &device, &precision));
        return new(ParseOptional<StopReason>(stop), OptionalText(device), ParseOptional<Precision>(precision));
    }
}
