using System.Globalization;

namespace Zekit.Tests;

internal static class SpreadsheetTests
{
    // The whole rows of synthetic-cooling.csv.
    private static readonly double[] s_times = [0, 2.5, 5, 10, 15, 20, 30, 45, 60];
    private static readonly double[] s_temperatures = [88.4, 77.1, 68.9, 54.6, 45.2, 37.5, 29.8, 23.9, 22.3];

    public static void PrintsWhatAScanOfTauFinds()
    {
        var best = Enumerable.Range(1000, 49_000).Select(step => LineAt(step / 1000.0)).MinBy(line => line.Rss);
        double[] printed =
        [
            .. File.ReadLines(FromScript("ZEKIT_SPREADSHEET"))
                .Select(line => double.Parse(line.Split(' ')[2], CultureInfo.InvariantCulture)),
        ];
        Equal(3, printed.Length);
        Near(best.Room, printed[0], 1e-3);
        Near(best.Excess, printed[1], 1e-3);
        Near(best.Tau, printed[2], 1e-3);
    }

    /// <summary>With tau held, the model is a straight line in exp(-t/tau).</summary>
    private static (double Room, double Excess, double Tau, double Rss) LineAt(double tau)
    {
        double[] decays = [.. s_times.Select(t => Math.Exp(-t / tau))];
        double mean = decays.Average();
        double excess = decays.Zip(s_temperatures, (x, y) => (x - mean) * y).Sum() / decays.Sum(x => (x - mean) * (x - mean));
        double room = s_temperatures.Average() - (excess * mean);
        return (room, excess, tau, decays.Zip(s_temperatures, (x, y) => Math.Pow(y - room - (excess * x), 2)).Sum());
    }
}
