using System.Globalization;

namespace Zekit.Interop;

/// <summary>Options reach the library as text, which holds every long, as a double would not.</summary>
internal static unsafe class Options
{
    public delegate ZekitStatus Describer(nint index, byte** name, byte** description, byte** values, byte** usual);

    /// <summary>Sets those that are not null.</summary>
    public static void Apply(ReadOnlySpan<(string Name, IConvertible? Value)> options, Func<string, string, ZekitStatus> set)
    {
        foreach ((string name, IConvertible? value) in options)
        {
            if (value is not null)
            {
                Check(set(name, value.ToString(CultureInfo.InvariantCulture)));
            }
        }
    }

    public static string? Choose(bool? choice, string yes, string no) => choice is null ? null : choice.Value ? yes : no;

    public static OptionInfo[] List(Counter counter, Describer describer) => ListOf(counter, index =>
    {
        byte* name, description, values, usual;
        Check(describer(index, &name, &description, &values, &usual));
        return new OptionInfo(Text(name), Text(description), Text(values), Text(usual));
    });
}
