namespace Zekit;

/// <summary>The direction of a sort. In both, equal keys keep their order and NaNs come last.</summary>
public enum Order
{
    /// <summary>The least key first.</summary>
    Ascending,
    /// <summary>The greatest key first.</summary>
    Descending,
}

public sealed unsafe partial class Workspace
{
    /// <summary>Sorts keys in place.</summary>
    public void Sort<T>(T[] keys, Order order = Order.Ascending) where T : unmanaged => Sort(Flat(keys), order);

    /// <inheritdoc cref="Sort{T}(T[], Order)"/>
    public void Sort<T>(Span<T> keys, Order order = Order.Ascending) where T : unmanaged
    {
        fixed (T* data = keys)
        {
            Check(zekit_sort(Handle, Element<T>(), data, keys.Length, order.Name()));
        }
    }

    /// <inheritdoc cref="Sort{T}(T[], Order)"/>
    public void Sort<T>(DeviceBuffer<T> keys, Order order = Order.Ascending) where T : unmanaged
    {
        nint count = Count(keys);
        Check(zekit_sort_buffers(Handle, Element<T>(), keys.Handle, keys.Offset, count, order.Name()));
    }

    /// <summary>Sorts keys in place, and moves with each a value of any type of 4 or 8 bytes.</summary>
    public void Sort<T, TValue>(T[] keys, TValue[] values, Order order = Order.Ascending)
        where T : unmanaged where TValue : unmanaged => Sort(Flat(keys), Flat(values), order);

    /// <inheritdoc cref="Sort{T, TValue}(T[], TValue[], Order)"/>
    public void Sort<T, TValue>(Span<T> keys, Span<TValue> values, Order order = Order.Ascending)
        where T : unmanaged where TValue : unmanaged
    {
        Match(values.Length, keys.Length);
        fixed (void* data = keys, moved = values)
        {
            Check(zekit_sort_pairs(Handle, Element<T>(), data, Bits<TValue>(), moved, keys.Length, order.Name()));
        }
    }

    /// <inheritdoc cref="Sort{T, TValue}(T[], TValue[], Order)"/>
    public void Sort<T, TValue>(DeviceBuffer<T> keys, DeviceBuffer<TValue> values, Order order = Order.Ascending)
        where T : unmanaged where TValue : unmanaged
    {
        Match(values, Count(keys));
        Check(zekit_sort_pairs_buffers(
            Handle, Element<T>(), keys.Handle, keys.Offset, Bits<TValue>(), values.Handle, values.Offset, Count(keys),
            order.Name()));
    }

    /// <summary>The indices that put the keys in order. The keys stay as they are.</summary>
    public int[] ArgSort<T>(T[] keys, Order order = Order.Ascending) where T : unmanaged
    {
        int[] indices = new int[Flat(keys).Length];
        ArgSort<T>(keys, indices, order);
        return indices;
    }

    /// <inheritdoc cref="ArgSort{T}(T[], Order)"/>
    public void ArgSort<T>(ReadOnlySpan<T> keys, Span<int> indices, Order order = Order.Ascending) where T : unmanaged
    {
        Room(indices.Length, keys.Length);
        fixed (void* data = keys, output = indices)
        {
            Check(zekit_argsort(Handle, Element<T>(), data, keys.Length, order.Name(), Element<uint>(), output));
        }
    }

    /// <summary>Writes the indices that put the keys in order, as uints or ulongs.</summary>
    public void ArgSort<T, TIndex>(DeviceBuffer<T> keys, DeviceBuffer<TIndex> indices, Order order = Order.Ascending)
        where T : unmanaged where TIndex : unmanaged
    {
        Room(indices, Count(keys));
        Check(zekit_argsort_buffers(
            Handle, Element<T>(), keys.Handle, keys.Offset, Count(keys), order.Name(), Element<TIndex>(), indices.Handle,
            indices.Offset));
    }
}
