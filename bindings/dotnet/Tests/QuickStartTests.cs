using System.Globalization;

namespace Zekit.Tests;

internal static class QuickStartTests
{
    public static void PrintsWhatCFinds()
    {
        string[] printed = [.. File.ReadLines(FromScript("ZEKIT_QUICK_START")).Select(line => line.Split(": ")[1])];
        Same(Reference("value"), [Bits(double.Parse(printed[0], CultureInfo.InvariantCulture))]);
        // 32 times 3 squared, and a staircase of 1 + 2 + 3.
        Same(["288", "6", .. Reference("spikes")], printed[1..]);
    }
}
