namespace Zekit.Interop;

/// <summary>The C API names its choices and element types by strings; here they are enumerations and types.</summary>
internal static unsafe class Names
{
    /// <summary>An enumerator's name in lower case, as most are in C.</summary>
    public static string Name<TEnum>(this TEnum value) where TEnum : struct, Enum
    {
        int index = Unsafe.BitCast<TEnum, int>(value);
        string[] names = LowerCase<TEnum>.Names;
        return (uint)index < names.Length
            ? names[index]
            : throw new ArgumentOutOfRangeException(nameof(value), value, $"There is no such {typeof(TEnum).Name}.");
    }

    public static TEnum Parse<TEnum>(byte* name) where TEnum : struct, Enum =>
        Enum.Parse<TEnum>(Text(name).Replace(" ", "").Replace("-", ""), ignoreCase: true);

    public static TEnum? ParseOptional<TEnum>(byte* name) where TEnum : struct, Enum =>
        name is null ? null : Parse<TEnum>(name);

    public static string Element<T>() => OptionalElement<T>()
        ?? throw new NotSupportedException($"An element is a float, double, int, uint, long or ulong, not {typeof(T)}.");

    public static string? OptionalElement<T>() =>
        typeof(T) == typeof(float) ? "f32"
        : typeof(T) == typeof(double) ? "f64"
        : typeof(T) == typeof(int) ? "i32"
        : typeof(T) == typeof(uint) ? "u32"
        : typeof(T) == typeof(long) ? "i64"
        : typeof(T) == typeof(ulong) ? "u64"
        : null;

    /// <summary>For values that are moved or compared with 0, where only the size matters.</summary>
    public static string Bits<T>() where T : unmanaged => sizeof(T) switch
    {
        1 => "u8",
        4 => "u32",
        8 => "u64",
        _ => throw new NotSupportedException($"zekit has no type of the size of {typeof(T)}, {sizeof(T)} bytes."),
    };

    private static class LowerCase<TEnum> where TEnum : struct, Enum
    {
        public static readonly string[] Names =
            Array.ConvertAll(Enum.GetNames<TEnum>(), name => name.ToLowerInvariant());
    }
}
