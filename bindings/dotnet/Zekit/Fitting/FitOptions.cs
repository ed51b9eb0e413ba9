namespace Zekit;

/// <summary>What a residual costs. Each is less swayed by outliers than the one before.</summary>
public enum Loss
{
    /// <summary>Its square.</summary>
    Squares,
    /// <summary>A smooth passage from its square to its size.</summary>
    SoftL1,
    /// <summary>Its square up to the scale, and its size beyond.</summary>
    Huber,
    /// <summary>The logarithm of one more than its square.</summary>
    Cauchy,
}

/// <summary>A fit's options. One that is null keeps its default, which <see cref="Fit.ListOptions"/> gives.</summary>
public sealed record FitOptions
{
    /// <summary>What a residual costs.</summary>
    public Loss? Loss { get; init; }

    /// <summary>The weighted residual beyond which a row is an outlier.</summary>
    public double? LossScale { get; init; }

    /// <summary>Whether each weight is one over its row's variance. If not, the residuals give the noise's size.</summary>
    public bool? AbsoluteErrors { get; init; }

    /// <summary>Whether to search the bounds of parameters that have a start, too.</summary>
    public bool? SearchAll { get; init; }

    /// <summary>Descents in the search of each set.</summary>
    public int? Attempts { get; init; }

    /// <summary>The search of a longer set sees only this many rows.</summary>
    public int? SearchRows { get; init; }

    /// <summary>The most evaluations in the last descent.</summary>
    public int? Iterations { get; init; }

    /// <summary>Stop when only this share of the cost is left to gain.</summary>
    public double? Tolerance { get; init; }

    /// <summary>Chooses the random numbers.</summary>
    public long? Seed { get; init; }

    /// <summary>The type that a batch is computed in.</summary>
    public Precision? Precision { get; init; }

    internal (string, IConvertible?)[] All =>
    [
        ("loss", Loss == Zekit.Loss.SoftL1 ? "soft_l1" : Loss?.Name()), ("loss_scale", LossScale),
        ("errors", Options.Choose(AbsoluteErrors, "absolute", "scaled")),
        ("search", Options.Choose(SearchAll, "all", "unstarted")), ("attempts", Attempts), ("search_rows", SearchRows),
        ("iterations", Iterations), ("tolerance", Tolerance), ("seed", Seed), ("precision", Precision?.Name()),
    ];
}
