namespace Zekit;

/// <summary>How far points are from a reference set.</summary>
public enum Indicator
{
    /// <summary>The generational distance.</summary>
    GD,
    /// <summary>The inverted generational distance.</summary>
    Igd,
    /// <summary>The same, counting only the objectives in which a point is worse.</summary>
    IgdPlus,
    /// <summary>The least shift with which the points dominate the set.</summary>
    EpsilonAdditive,
}

/// <summary>A value found by sampling.</summary>
public readonly record struct Estimate(double Value, double StandardError);

public sealed unsafe partial class Workspace
{
    /// <summary>
    /// The exact volume that the points dominate, up to a reference point. A point is a row of objectives, as many as
    /// the reference has. The time grows steeply with their number.
    /// </summary>
    public double Hypervolume<T>(
        T[,] points, ReadOnlySpan<double> reference, ReadOnlySpan<Sense> senses = default,
        CancellationToken cancellationToken = default) where T : unmanaged
    {
        Match(reference.Length, Width(points));
        return Hypervolume<T>(Flat(points), reference, senses, cancellationToken);
    }

    /// <inheritdoc cref="Hypervolume{T}(T[,], ReadOnlySpan{double}, ReadOnlySpan{Sense}, CancellationToken)"/>
    public double Hypervolume<T>(
        ReadOnlySpan<T> points, ReadOnlySpan<double> reference, ReadOnlySpan<Sense> senses = default,
        CancellationToken cancellationToken = default) where T : unmanaged
    {
        nint count = Rows(points.Length, reference.Length);
        using var cancellation = new Cancellation(cancellationToken);
        double volume;
        fixed (T* input = points)
        fixed (double* corner = reference)
        {
            cancellation.Check(zekit_hypervolume(
                Handle, Element<T>(), Join(senses), reference.Length, input, count, corner, cancellation.Handle, &volume));
        }
        return volume;
    }

    /// <inheritdoc cref="Hypervolume{T}(T[,], ReadOnlySpan{double}, ReadOnlySpan{Sense}, CancellationToken)"/>
    public double Hypervolume<T>(
        DeviceBuffer<T> points, ReadOnlySpan<double> reference, ReadOnlySpan<Sense> senses = default,
        CancellationToken cancellationToken = default) where T : unmanaged
    {
        nint count = Rows(points, reference.Length);
        using var cancellation = new Cancellation(cancellationToken);
        double volume;
        fixed (double* corner = reference)
        {
            cancellation.Check(zekit_hypervolume_buffers(
                Handle, Element<T>(), Join(senses), reference.Length, points.Handle, points.Offset, count, corner,
                cancellation.Handle, &volume));
        }
        return volume;
    }

    /// <summary>What the hypervolume would lose without each point.</summary>
    public double[] HypervolumeContributions<T>(
        T[,] points, ReadOnlySpan<double> reference, ReadOnlySpan<Sense> senses = default,
        CancellationToken cancellationToken = default) where T : unmanaged
    {
        Match(reference.Length, Width(points));
        double[] contributions = new double[Height(points)];
        HypervolumeContributions<T>(Flat(points), reference, contributions, senses, cancellationToken);
        return contributions;
    }

    /// <summary>Writes what the hypervolume would lose without each point.</summary>
    public void HypervolumeContributions<T>(
        ReadOnlySpan<T> points, ReadOnlySpan<double> reference, Span<double> contributions,
        ReadOnlySpan<Sense> senses = default, CancellationToken cancellationToken = default) where T : unmanaged
    {
        nint count = Rows(points.Length, reference.Length);
        Room(contributions.Length, count);
        using var cancellation = new Cancellation(cancellationToken);
        fixed (T* input = points)
        fixed (double* corner = reference, output = contributions)
        {
            cancellation.Check(zekit_hypervolume_contributions(
                Handle, Element<T>(), Join(senses), reference.Length, input, count, corner, cancellation.Handle, output));
        }
    }

    /// <summary>Writes what the hypervolume would lose without each point.</summary>
    public void HypervolumeContributions<T>(
        DeviceBuffer<T> points, ReadOnlySpan<double> reference, DeviceBuffer<double> contributions,
        ReadOnlySpan<Sense> senses = default, CancellationToken cancellationToken = default) where T : unmanaged
    {
        nint count = Rows(points, reference.Length);
        Room(contributions, count);
        using var cancellation = new Cancellation(cancellationToken);
        fixed (double* corner = reference)
        {
            cancellation.Check(zekit_hypervolume_contributions_buffers(
                Handle, Element<T>(), Join(senses), reference.Length, points.Handle, points.Offset, count, corner,
                cancellation.Handle, contributions.Handle, contributions.Offset));
        }
    }

    /// <summary>The hypervolume by uniform samples. A seed gives the same result on every device.</summary>
    public Estimate EstimateHypervolume<T>(
        T[,] points, ReadOnlySpan<double> reference, long samples, ulong seed = 0, ReadOnlySpan<Sense> senses = default)
        where T : unmanaged
    {
        Match(reference.Length, Width(points));
        return EstimateHypervolume<T>(Flat(points), reference, samples, seed, senses);
    }

    /// <inheritdoc cref="EstimateHypervolume{T}(T[,], ReadOnlySpan{double}, long, ulong, ReadOnlySpan{Sense})"/>
    public Estimate EstimateHypervolume<T>(
        ReadOnlySpan<T> points, ReadOnlySpan<double> reference, long samples, ulong seed = 0,
        ReadOnlySpan<Sense> senses = default) where T : unmanaged
    {
        nint count = Rows(points.Length, reference.Length);
        double value, error;
        fixed (T* input = points)
        fixed (double* corner = reference)
        {
            Check(zekit_hypervolume_estimate(
                Handle, Element<T>(), Join(senses), reference.Length, input, count, corner, (ulong)Size(samples), seed,
                &value, &error));
        }
        return new(value, error);
    }

    /// <inheritdoc cref="EstimateHypervolume{T}(T[,], ReadOnlySpan{double}, long, ulong, ReadOnlySpan{Sense})"/>
    public Estimate EstimateHypervolume<T>(
        DeviceBuffer<T> points, ReadOnlySpan<double> reference, long samples, ulong seed = 0,
        ReadOnlySpan<Sense> senses = default) where T : unmanaged
    {
        nint count = Rows(points, reference.Length);
        double value, error;
        fixed (double* corner = reference)
        {
            Check(zekit_hypervolume_estimate_buffers(
                Handle, Element<T>(), Join(senses), reference.Length, points.Handle, points.Offset, count, corner,
                (ulong)Size(samples), seed, &value, &error));
        }
        return new(value, error);
    }

    /// <summary>How far the points are from a reference set, such as the true front.</summary>
    public double Measure<T>(Indicator indicator, T[,] points, T[,] referenceSet, ReadOnlySpan<Sense> senses = default)
        where T : unmanaged =>
        Measure<T>(indicator, Flat(points), Flat(referenceSet), SameWidth(points, referenceSet), senses);

    /// <inheritdoc cref="Measure{T}(Indicator, T[,], T[,], ReadOnlySpan{Sense})"/>
    public double Measure<T>(
        Indicator indicator, ReadOnlySpan<T> points, ReadOnlySpan<T> referenceSet, int objectives,
        ReadOnlySpan<Sense> senses = default) where T : unmanaged
    {
        (nint count, nint targets) = (Rows(points.Length, objectives), Rows(referenceSet.Length, objectives));
        double value;
        fixed (T* input = points, set = referenceSet)
        {
            Check(zekit_indicator(
                Handle, Element<T>(), Join(senses), objectives, input, count, set, targets, NameOf(indicator), &value));
        }
        return value;
    }

    /// <inheritdoc cref="Measure{T}(Indicator, T[,], T[,], ReadOnlySpan{Sense})"/>
    public double Measure<T>(
        Indicator indicator, DeviceBuffer<T> points, DeviceBuffer<T> referenceSet, int objectives,
        ReadOnlySpan<Sense> senses = default) where T : unmanaged
    {
        (nint count, nint targets) = (Rows(points, objectives), Rows(referenceSet, objectives));
        double value;
        Check(zekit_indicator_buffers(
            Handle, Element<T>(), Join(senses), objectives, points.Handle, points.Offset, count, referenceSet.Handle,
            referenceSet.Offset, targets, NameOf(indicator), &value));
        return value;
    }

    private static string NameOf(Indicator indicator) => indicator switch
    {
        Indicator.IgdPlus => "igd_plus",
        Indicator.EpsilonAdditive => "epsilon_additive",
        _ => indicator.Name(),
    };
}
