namespace Zekit;

/// <summary>An option, and in words: what it does, the values that it takes, and its default.</summary>
public sealed record OptionInfo(string Name, string Description, string Values, string Default);

/// <summary>An algorithm and its options, those common to all included.</summary>
public sealed record AlgorithmInfo(string Name, string Description, IReadOnlyList<OptionInfo> Options);

/// <summary>
/// The options that every algorithm has. One that is null keeps its default. For an algorithm's own, use
/// <see cref="Optimizer.Set(string, double)"/>.
/// </summary>
public sealed record OptimizerOptions
{
    /// <summary>Chooses the random numbers.</summary>
    public long? Seed { get; init; }

    /// <summary>Points in a generation.</summary>
    public int? Population { get; init; }

    /// <summary>A budget of generations.</summary>
    public long? Generations { get; init; }

    /// <summary>A budget of evaluations.</summary>
    public long? Evaluations { get; init; }

    /// <summary>A budget of time spent running.</summary>
    public TimeSpan? TimeLimit { get; init; }

    /// <summary>Stop once a feasible point is at least this good.</summary>
    public double? Target { get; init; }

    /// <summary>Stop after this many generations that improved nothing.</summary>
    public long? Stall { get; init; }

    /// <summary>How little counts as no improvement.</summary>
    public double? StallTolerance { get; init; }

    /// <summary>Whether a local search follows from the best point.</summary>
    public bool? Polish { get; init; }

    /// <summary>The type to compute in.</summary>
    public Precision? Precision { get; init; }

    internal (string, IConvertible?)[] All =>
    [
        ("seed", Seed), ("population", Population), ("generations", Generations), ("evaluations", Evaluations),
        ("seconds", TimeLimit?.TotalSeconds), ("target", Target), ("stall", Stall), ("stall_tolerance", StallTolerance),
        ("polish", Options.Choose(Polish, "yes", "no")), ("precision", Precision?.Name()),
    ];
}
