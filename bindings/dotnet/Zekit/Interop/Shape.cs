namespace Zekit.Interop;

/// <summary>C takes one count for several arrays, so it is here that their lengths are held to it.</summary>
internal static class Shape
{
    public static nint Size(long value, [CallerArgumentExpression(nameof(value))] string name = "")
    {
        ArgumentOutOfRangeException.ThrowIfNegative(value, name);
        return checked((nint)value);
    }

    public static nint Count(DeviceBuffer buffer, [CallerArgumentExpression(nameof(buffer))] string name = "")
    {
        ArgumentNullException.ThrowIfNull(buffer, name);
        return (nint)buffer.Length;
    }

    /// <summary>How many whole rows an array holds.</summary>
    public static nint Rows(nint length, int width, [CallerArgumentExpression(nameof(length))] string name = "") =>
        width > 0 && length % width == 0
            ? length / width
            : throw Mismatch(name, length, width > 0 ? $"whole rows of {width}" : $"rows of 1 or more, not {width}");

    public static nint Rows(DeviceBuffer buffer, int width, [CallerArgumentExpression(nameof(buffer))] string name = "") =>
        Rows(Count(buffer, name), width, name);

    /// <summary>An input must have just the length that the others imply.</summary>
    public static void Match(nint length, Int128 needed, [CallerArgumentExpression(nameof(length))] string name = "")
    {
        if (length != needed)
        {
            throw Mismatch(name, length, $"{needed}");
        }
    }

    public static void Match(DeviceBuffer buffer, Int128 needed, [CallerArgumentExpression(nameof(buffer))] string name = "") =>
        Match(Count(buffer, name), needed, name);

    /// <summary>A destination may be longer than needed.</summary>
    public static void Room(nint length, Int128 needed, [CallerArgumentExpression(nameof(length))] string name = "")
    {
        if (length < needed)
        {
            throw Mismatch(name, length, $"at least {needed}");
        }
    }

    public static void Room(DeviceBuffer buffer, Int128 needed, [CallerArgumentExpression(nameof(buffer))] string name = "") =>
        Room(Count(buffer, name), needed, name);

    /// <summary>A matrix's rows, one after another, without a copy.</summary>
    public static Span<T> Flat<T>(T[,] matrix, [CallerArgumentExpression(nameof(matrix))] string name = "")
        where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(matrix, name);
        ref T first = ref Unsafe.As<byte, T>(ref MemoryMarshal.GetArrayDataReference(matrix));
        return MemoryMarshal.CreateSpan(ref first, matrix.Length);
    }

    public static int Height(Array matrix, [CallerArgumentExpression(nameof(matrix))] string name = "") =>
        (matrix ?? throw new ArgumentNullException(name)).GetLength(0);

    public static int Width(Array matrix, [CallerArgumentExpression(nameof(matrix))] string name = "") =>
        (matrix ?? throw new ArgumentNullException(name)).GetLength(1);

    public static int MatchWidth(Array matrix, int needed, string name) => Width(matrix, name) == needed
        ? needed
        : throw new ArgumentException($"{name} has {Width(matrix)} columns, and needs {needed}.", name);

    public static int SameWidth(Array first, Array second, [CallerArgumentExpression(nameof(second))] string name = "") =>
        MatchWidth(second, Width(first), name);

    /// <summary>A span would take a null array for an empty one.</summary>
    public static Span<T> Flat<T>(T[] array, [CallerArgumentExpression(nameof(array))] string name = "")
    {
        ArgumentNullException.ThrowIfNull(array, name);
        return array;
    }

    public static ReadOnlySpan<uint> Indices(ReadOnlySpan<int> all, [CallerArgumentExpression(nameof(all))] string name = "")
    {
        int negative = all.IndexOfAnyInRange(int.MinValue, -1);
        return negative < 0
            ? MemoryMarshal.Cast<int, uint>(all)
            : throw new ArgumentOutOfRangeException(name, all[negative], $"{name}[{negative}] is negative.");
    }

    /// <summary>Where a name's values are among those of all names.</summary>
    public static (int Start, int Length) Locate((string Name, int Length)[] layout, string wanted, string refusal)
    {
        int start = 0;
        foreach ((string name, int length) in layout)
        {
            if (name == wanted)
            {
                return (start, length);
            }
            start += length;
        }
        throw new KeyNotFoundException($"{refusal} named \"{wanted}\".");
    }

    private static ArgumentException Mismatch(string expression, nint length, string needed)
    {
        string name = expression.Split('.')[0];
        return new($"{name} has {length} elements, and needs {needed}.", name);
    }
}
