namespace Zekit;

public sealed unsafe partial class Workspace
{
    /// <summary>
    /// Fills floats or doubles uniformly from <paramref name="low"/> up to, but not including, <paramref name="high"/>.
    /// Value i is number <paramref name="position"/> + i of the seed's sequence, on every device.
    /// </summary>
    public void RandomUniform<T>(Span<T> values, double low, double high, ulong seed, ulong position = 0)
        where T : unmanaged
    {
        fixed (T* output = values)
        {
            Check(zekit_random_uniform(Handle, Element<T>(), output, values.Length, low, high, seed, position));
        }
    }

    /// <inheritdoc cref="RandomUniform{T}(Span{T}, double, double, ulong, ulong)"/>
    public void RandomUniform<T>(T[] values, double low, double high, ulong seed, ulong position = 0)
        where T : unmanaged => RandomUniform(Flat(values), low, high, seed, position);

    /// <inheritdoc cref="RandomUniform{T}(Span{T}, double, double, ulong, ulong)"/>
    public void RandomUniform<T>(DeviceBuffer<T> values, double low, double high, ulong seed, ulong position = 0)
        where T : unmanaged
    {
        nint count = Count(values);
        Check(zekit_random_uniform_buffers(
            Handle, Element<T>(), values.Handle, values.Offset, count, low, high, seed, position));
    }

    /// <summary>Fills floats or doubles from a normal distribution, starting at a position of the seed's sequence.</summary>
    public void RandomNormal<T>(Span<T> values, double mean, double deviation, ulong seed, ulong position = 0)
        where T : unmanaged
    {
        fixed (T* output = values)
        {
            Check(zekit_random_normal(Handle, Element<T>(), output, values.Length, mean, deviation, seed, position));
        }
    }

    /// <inheritdoc cref="RandomNormal{T}(Span{T}, double, double, ulong, ulong)"/>
    public void RandomNormal<T>(T[] values, double mean, double deviation, ulong seed, ulong position = 0)
        where T : unmanaged => RandomNormal(Flat(values), mean, deviation, seed, position);

    /// <inheritdoc cref="RandomNormal{T}(Span{T}, double, double, ulong, ulong)"/>
    public void RandomNormal<T>(DeviceBuffer<T> values, double mean, double deviation, ulong seed, ulong position = 0)
        where T : unmanaged
    {
        nint count = Count(values);
        Check(zekit_random_normal_buffers(
            Handle, Element<T>(), values.Handle, values.Offset, count, mean, deviation, seed, position));
    }

    /// <summary>Fills integers uniformly from <paramref name="least"/> to <paramref name="greatest"/> inclusive.</summary>
    public void RandomIntegers<T>(Span<T> values, T least, T greatest, ulong seed, ulong position = 0) where T : unmanaged
    {
        T* range = stackalloc T[] { least, greatest };
        fixed (T* output = values)
        {
            Check(zekit_random_integers(Handle, Element<T>(), output, values.Length, range, seed, position));
        }
    }

    /// <inheritdoc cref="RandomIntegers{T}(Span{T}, T, T, ulong, ulong)"/>
    public void RandomIntegers<T>(T[] values, T least, T greatest, ulong seed, ulong position = 0) where T : unmanaged =>
        RandomIntegers(Flat(values), least, greatest, seed, position);

    /// <inheritdoc cref="RandomIntegers{T}(Span{T}, T, T, ulong, ulong)"/>
    public void RandomIntegers<T>(DeviceBuffer<T> values, T least, T greatest, ulong seed, ulong position = 0)
        where T : unmanaged
    {
        nint count = Count(values);
        T* range = stackalloc T[] { least, greatest };
        Check(zekit_random_integers_buffers(Handle, Element<T>(), values.Handle, values.Offset, count, range, seed, position));
    }
}
