namespace Zekit;

/// <summary>How values become one.</summary>
public enum Reduction
{
    /// <summary>Their sum. Integers wrap, and floats have the same bits on every device.</summary>
    Sum,
    /// <summary>The least, or NaN if any is.</summary>
    Min,
    /// <summary>The greatest, or NaN if any is.</summary>
    Max,
}

/// <summary>Whether a running sum counts the value in its own place.</summary>
public enum Prefix
{
    /// <summary>It does.</summary>
    Inclusive,
    /// <summary>It does not, so the first is 0.</summary>
    Exclusive,
}

public sealed unsafe partial class Workspace
{
    /// <summary>The sum, the least or the greatest of the values.</summary>
    public T Reduce<T>(T[] values, Reduction reduction) where T : unmanaged => Reduce<T>(Flat(values), reduction);

    /// <inheritdoc cref="Reduce{T}(T[], Reduction)"/>
    public T Reduce<T>(ReadOnlySpan<T> values, Reduction reduction) where T : unmanaged =>
        ReduceTo<T, T>(reduction.Name(), values);

    /// <inheritdoc cref="Reduce{T}(T[], Reduction)"/>
    public void Reduce<T>(DeviceBuffer<T> values, Reduction reduction, DeviceBuffer<T> result) where T : unmanaged =>
        ReduceTo(reduction.Name(), values, result);

    /// <summary>The lowest index of the least value.</summary>
    public int ArgMin<T>(T[] values) where T : unmanaged => ArgMin<T>(Flat(values));

    /// <inheritdoc cref="ArgMin{T}(T[])"/>
    public int ArgMin<T>(ReadOnlySpan<T> values) where T : unmanaged => (int)ReduceTo<T, ulong>("argmin", values);

    /// <inheritdoc cref="ArgMin{T}(T[])"/>
    public void ArgMin<T>(DeviceBuffer<T> values, DeviceBuffer<long> result) where T : unmanaged =>
        ReduceTo("argmin", values, result);

    /// <summary>The lowest index of the greatest value.</summary>
    public int ArgMax<T>(T[] values) where T : unmanaged => ArgMax<T>(Flat(values));

    /// <inheritdoc cref="ArgMax{T}(T[])"/>
    public int ArgMax<T>(ReadOnlySpan<T> values) where T : unmanaged => (int)ReduceTo<T, ulong>("argmax", values);

    /// <inheritdoc cref="ArgMax{T}(T[])"/>
    public void ArgMax<T>(DeviceBuffer<T> values, DeviceBuffer<long> result) where T : unmanaged =>
        ReduceTo("argmax", values, result);

    /// <summary>The running sums of the values. A span or a buffer may be scanned in place.</summary>
    public T[] Scan<T>(T[] values, Prefix prefix = Prefix.Inclusive) where T : unmanaged
    {
        var sums = new T[Flat(values).Length];
        Scan<T>(values, sums, prefix);
        return sums;
    }

    /// <inheritdoc cref="Scan{T}(T[], Prefix)"/>
    public void Scan<T>(ReadOnlySpan<T> values, Span<T> sums, Prefix prefix = Prefix.Inclusive) where T : unmanaged
    {
        Room(sums.Length, values.Length);
        fixed (T* input = values, output = sums)
        {
            Check(zekit_scan(Handle, prefix.Name(), Element<T>(), input, values.Length, output));
        }
    }

    /// <inheritdoc cref="Scan{T}(T[], Prefix)"/>
    public void Scan<T>(DeviceBuffer<T> values, DeviceBuffer<T> sums, Prefix prefix = Prefix.Inclusive) where T : unmanaged
    {
        Room(sums, Count(values));
        Check(zekit_scan_buffers(
            Handle, prefix.Name(), Element<T>(), values.Handle, values.Offset, Count(values), sums.Handle, sums.Offset));
    }

    /// <summary>The values whose flags are set, in order.</summary>
    public T[] Compact<T>(T[] values, bool[] flags) where T : unmanaged
    {
        var kept = new T[Flat(values).Length];
        return kept[..Compact<T>(values, Flat(flags), kept)];
    }

    /// <summary>Copies the flagged values to <paramref name="kept"/>, which has room for all, and counts them.</summary>
    public int Compact<T>(ReadOnlySpan<T> values, ReadOnlySpan<bool> flags, Span<T> kept) where T : unmanaged
    {
        Match(flags.Length, values.Length);
        Room(kept.Length, values.Length);
        ulong count;
        fixed (void* input = values, set = flags, output = kept)
        {
            Check(zekit_compact(Handle, Element<T>(), input, Bits<bool>(), set, values.Length, output, &count));
        }
        return (int)count;
    }

    /// <summary>Copies the values whose flags, of 1 or 4 bytes, are not 0, and writes their count.</summary>
    public void Compact<T, TFlag>(
        DeviceBuffer<T> values, DeviceBuffer<TFlag> flags, DeviceBuffer<T> kept, DeviceBuffer<long> keptCount)
        where T : unmanaged where TFlag : unmanaged
    {
        nint count = Count(values);
        Match(flags, count);
        Room(kept, count);
        Room(keptCount, 1);
        Check(zekit_compact_buffers(
            Handle, Element<T>(), values.Handle, values.Offset, Bits<TFlag>(), flags.Handle, flags.Offset, count,
            kept.Handle, kept.Offset, keptCount.Handle, keptCount.Offset));
    }

    /// <summary>Writes the indices of the flags that are set, given room for all, and counts them.</summary>
    public int CompactIndices(ReadOnlySpan<bool> flags, Span<int> indices)
    {
        Room(indices.Length, flags.Length);
        ulong count;
        fixed (void* set = flags, output = indices)
        {
            Check(zekit_compact_indices(Handle, Bits<bool>(), set, flags.Length, (uint*)output, &count));
        }
        return (int)count;
    }

    /// <summary>Writes the indices of the flags, of 1 or 4 bytes, that are not 0, and their count.</summary>
    public void CompactIndices<TFlag>(DeviceBuffer<TFlag> flags, DeviceBuffer<uint> indices, DeviceBuffer<long> keptCount)
        where TFlag : unmanaged
    {
        Room(indices, Count(flags));
        Room(keptCount, 1);
        Check(zekit_compact_indices_buffers(
            Handle, Bits<TFlag>(), flags.Handle, flags.Offset, Count(flags), indices.Handle, indices.Offset,
            keptCount.Handle, keptCount.Offset));
    }

    /// <summary>Counts values in equal bins. A bin has its lower edge, and the last its upper one too.</summary>
    public long[] Histogram<T>(T[] values, double low, double high, int bins) where T : unmanaged
    {
        long[] counts = new long[Size(bins)];
        Histogram<T>(Flat(values), low, high, counts);
        return counts;
    }

    /// <inheritdoc cref="Histogram{T}(T[], double, double, int)"/>
    public void Histogram<T>(ReadOnlySpan<T> values, double low, double high, Span<long> counts) where T : unmanaged
    {
        fixed (void* input = values, output = counts)
        {
            Check(zekit_histogram(Handle, Element<T>(), input, values.Length, low, high, (ulong*)output, counts.Length));
        }
    }

    /// <inheritdoc cref="Histogram{T}(T[], double, double, int)"/>
    public void Histogram<T>(DeviceBuffer<T> values, double low, double high, DeviceBuffer<long> counts)
        where T : unmanaged
    {
        (nint count, nint bins) = (Count(values), Count(counts));
        Check(zekit_histogram_buffers(
            Handle, Element<T>(), values.Handle, values.Offset, count, low, high, counts.Handle, counts.Offset, bins));
    }

    private TResult ReduceTo<T, TResult>(string operation, ReadOnlySpan<T> values)
        where T : unmanaged where TResult : unmanaged
    {
        TResult result;
        fixed (T* input = values)
        {
            Check(zekit_reduce(Handle, operation, Element<T>(), input, values.Length, &result));
        }
        return result;
    }

    private void ReduceTo<T>(string operation, DeviceBuffer<T> values, DeviceBuffer result) where T : unmanaged
    {
        nint count = Count(values);
        Room(result, 1);
        Check(zekit_reduce_buffers(
            Handle, operation, Element<T>(), values.Handle, values.Offset, count, result.Handle, result.Offset));
    }
}
