namespace Zekit;

/// <summary>Which of several equal points count as not dominated.</summary>
public enum Duplicates
{
    /// <summary>Only the first.</summary>
    First,
    /// <summary>All of them.</summary>
    All,
}

public sealed unsafe partial class Workspace
{
    /// <summary>
    /// Each point's front: 0 if no other dominates it, or else one more than the highest of those that do. A point is
    /// a row of objectives. Give a sense for each, or one for all; with none, they are minimised.
    /// </summary>
    public int[] ParetoRanks<T>(T[,] points, ReadOnlySpan<Sense> senses = default) where T : unmanaged
    {
        int[] ranks = new int[Height(points)];
        ParetoRanks<T>(Flat(points), Width(points), ranks, senses);
        return ranks;
    }

    /// <inheritdoc cref="ParetoRanks{T}(T[,], ReadOnlySpan{Sense})"/>
    public void ParetoRanks<T>(ReadOnlySpan<T> points, int objectives, Span<int> ranks, ReadOnlySpan<Sense> senses = default)
        where T : unmanaged
    {
        nint count = Rows(points.Length, objectives);
        Room(ranks.Length, count);
        fixed (void* input = points, output = ranks)
        {
            Check(zekit_pareto_ranks(Handle, Element<T>(), Join(senses), objectives, input, count, (uint*)output));
        }
    }

    /// <inheritdoc cref="ParetoRanks{T}(T[,], ReadOnlySpan{Sense})"/>
    public void ParetoRanks<T>(
        DeviceBuffer<T> points, int objectives, DeviceBuffer<uint> ranks, ReadOnlySpan<Sense> senses = default)
        where T : unmanaged
    {
        nint count = Rows(points, objectives);
        Room(ranks, count);
        Check(zekit_pareto_ranks_buffers(
            Handle, Element<T>(), Join(senses), objectives, points.Handle, points.Offset, count, ranks.Handle, ranks.Offset));
    }

    /// <summary>For each point, whether no other dominates it.</summary>
    public bool[] NonDominated<T>(T[,] points, Duplicates duplicates = Duplicates.All, ReadOnlySpan<Sense> senses = default)
        where T : unmanaged
    {
        int[] flags = new int[Height(points)];
        NonDominated<T>(Flat(points), Width(points), flags, duplicates, senses);
        return Array.ConvertAll(flags, flag => flag != 0);
    }

    /// <summary>Writes 1 for each point that no other dominates, and 0 for the rest.</summary>
    public void NonDominated<T>(
        ReadOnlySpan<T> points, int objectives, Span<int> flags, Duplicates duplicates = Duplicates.All,
        ReadOnlySpan<Sense> senses = default) where T : unmanaged
    {
        nint count = Rows(points.Length, objectives);
        Room(flags.Length, count);
        fixed (void* input = points, output = flags)
        {
            Check(zekit_non_dominated(
                Handle, Element<T>(), Join(senses), objectives, input, count, duplicates.Name(), (uint*)output));
        }
    }

    /// <summary>Writes 1 for each point that no other dominates, and 0 for the rest.</summary>
    public void NonDominated<T>(
        DeviceBuffer<T> points, int objectives, DeviceBuffer<uint> flags, Duplicates duplicates = Duplicates.All,
        ReadOnlySpan<Sense> senses = default) where T : unmanaged
    {
        nint count = Rows(points, objectives);
        Room(flags, count);
        Check(zekit_non_dominated_buffers(
            Handle, Element<T>(), Join(senses), objectives, points.Handle, points.Offset, count, duplicates.Name(),
            flags.Handle, flags.Offset));
    }

    /// <summary>How many points dominate each.</summary>
    public int[] DominanceCounts<T>(T[,] points, ReadOnlySpan<Sense> senses = default) where T : unmanaged
    {
        int[] counts = new int[Height(points)];
        DominanceCounts<T>(Flat(points), Width(points), counts, senses);
        return counts;
    }

    /// <inheritdoc cref="DominanceCounts{T}(T[,], ReadOnlySpan{Sense})"/>
    public void DominanceCounts<T>(ReadOnlySpan<T> points, int objectives, Span<int> counts, ReadOnlySpan<Sense> senses = default)
        where T : unmanaged
    {
        nint count = Rows(points.Length, objectives);
        Room(counts.Length, count);
        fixed (void* input = points, output = counts)
        {
            Check(zekit_dominance_counts(Handle, Element<T>(), Join(senses), objectives, input, count, (uint*)output));
        }
    }

    /// <inheritdoc cref="DominanceCounts{T}(T[,], ReadOnlySpan{Sense})"/>
    public void DominanceCounts<T>(
        DeviceBuffer<T> points, int objectives, DeviceBuffer<uint> counts, ReadOnlySpan<Sense> senses = default)
        where T : unmanaged
    {
        nint count = Rows(points, objectives);
        Room(counts, count);
        Check(zekit_dominance_counts_buffers(
            Handle, Element<T>(), Join(senses), objectives, points.Handle, points.Offset, count, counts.Handle, counts.Offset));
    }

    /// <summary>Each point's crowding distance among those of equal rank, or without ranks among all.</summary>
    public T[] Crowding<T>(T[,] points, ReadOnlySpan<int> ranks = default, ReadOnlySpan<Sense> senses = default)
        where T : unmanaged
    {
        var distances = new T[Height(points)];
        Crowding<T>(Flat(points), Width(points), distances, ranks, senses);
        return distances;
    }

    /// <inheritdoc cref="Crowding{T}(T[,], ReadOnlySpan{int}, ReadOnlySpan{Sense})"/>
    public void Crowding<T>(
        ReadOnlySpan<T> points, int objectives, Span<T> distances, ReadOnlySpan<int> ranks = default,
        ReadOnlySpan<Sense> senses = default) where T : unmanaged
    {
        nint count = Rows(points.Length, objectives);
        Match(ranks.Length, ranks.IsEmpty ? 0 : count);
        Room(distances.Length, count);
        fixed (void* input = points, fronts = ranks, output = distances)
        {
            Check(zekit_crowding(Handle, Element<T>(), Join(senses), objectives, input, count, (uint*)fronts, output));
        }
    }

    /// <inheritdoc cref="Crowding{T}(T[,], ReadOnlySpan{int}, ReadOnlySpan{Sense})"/>
    public void Crowding<T>(
        DeviceBuffer<T> points, int objectives, DeviceBuffer<T> distances, DeviceBuffer<uint>? ranks = null,
        ReadOnlySpan<Sense> senses = default) where T : unmanaged
    {
        nint count = Rows(points, objectives);
        Match(ranks is null ? count : Count(ranks), count, nameof(ranks));
        Room(distances, count);
        Check(zekit_crowding_buffers(
            Handle, Element<T>(), Join(senses), objectives, points.Handle, points.Offset, count,
            ranks?.Handle ?? DeviceBuffer.None, ranks?.Offset ?? 0, distances.Handle, distances.Offset));
    }

    private static string? Join(ReadOnlySpan<Sense> senses) =>
        senses.IsEmpty ? null : string.Join(',', senses.ToArray().Select(sense => sense.Name()));
}
