namespace Zekit.Tests;

internal static class FitTests
{
    private static readonly double[] s_times = [.. Enumerable.Range(0, 32).Select(row => row / 8.0)];

    private static double[] Curve(double rate) => [.. s_times.Select(x => (3 * Math.Exp(-rate * x)) + 1)];

    internal static Fit Decay(FitOptions? options = null, Device? device = null) =>
        new Fit("y = a*exp(-b*x) + c", options, device ?? Cpu)
            .AddParameter("a").AddParameter("b", 0.01, 10).AddParameter("c")
            .SetData("x", s_times).SetData("y", Curve(0.75));

    private static FitResult Solve(Fit fit)
    {
        fit.Run();
        return fit.GetResult();
    }

    public static void AWeightedLineHasTheTextbooksErrors()
    {
        var random = new Random(1);
        for (int round = 0; round < 20; round++)
        {
            double[] x = Draw(), y = Draw(), w = Draw();
            double s = w.Sum(), sx = Sum(at => x[at]), sy = Sum(at => y[at]);
            double sxx = Sum(at => x[at] * x[at]), sxy = Sum(at => x[at] * y[at]), delta = (s * sxx) - (sx * sx);
            double slope = ((s * sxy) - (sx * sy)) / delta, offset = (sy - (slope * sx)) / s;

            using Fit fit = new Fit("y = p[0] + p[1]*x", new() { AbsoluteErrors = true })
                .AddParameter("p", length: 2).SetData("x", x).SetData("y", y).SetWeights(w);
            FitResult result = Solve(fit);
            Near(offset, result["p"].Value, 1e-9);
            Near(slope, result["p", 1].Value, 1e-9);
            Near(Math.Sqrt(s / delta), result["p", 1].Error, 1e-9);
            Near(-sx / delta, result.GetCovariance()[0, 1], 1e-9);
            Near(Sum(at => Math.Pow(y[at] - offset - (slope * x[at]), 2)), result.Rss, 1e-9);
            Near(y[^1] - offset - (slope * x[^1]), fit.GetResiduals()[^1], 1e-9);
            Near(Math.Sqrt(s / delta * result.Rss / 7), Solve(fit.Set(new() { AbsoluteErrors = false })).Errors[1], 1e-9);

            double Sum(Func<int, double> term) => Enumerable.Range(0, 9).Sum(at => w[at] * term(at));
        }

        double[] Draw() => [.. Enumerable.Range(0, 9).Select(_ => 0.1 + random.NextDouble())];
    }

    public static async Task FindsACurveWithNoStartAndPredicts()
    {
        using Fit fit = Decay();
        await fit.RunAsync();
        FitResult result = fit.GetResult();
        Near(0.75, result["b"].Value, 1e-9);
        True(result is { Outcome: FitOutcome.Converged, Iterations: > 0 });
        True(fit.State is { Device: "cpu:0", Precision: Precision.F64, Elapsed.Ticks: > 0 });
        Same(["x"], fit.Predictors);
        Near(4, fit.Predict([9, 0])[1], 1e-9);
        fit.SetData("y", Curve(2));
        Throws<ArgumentException>(() => fit.GetResult(), "has not run");
        Near(0.75, result.Values[1], 1e-9);
    }

    public static void EachSetOfABatchHasItsOwnResult()
    {
        double[] rates = [0.5, 2, 20];
        double[,] curves = new double[3, 32], weights = new double[3, 32];
        Buffer.BlockCopy(rates.SelectMany(Curve).ToArray(), 0, curves, 0, Buffer.ByteLength(curves));
        Buffer.BlockCopy(Enumerable.Repeat(1.0, 96).ToArray(), 0, weights, 0, Buffer.ByteLength(weights));
        (curves[1, 5], weights[1, 5]) = (99, 0);
        using Fit fit = Decay().SetData("y", curves).SetWeights(weights);
        fit.Run();
        FitResults results = fit.GetResults();
        Same([0.5, 2, 10], results.Select(result => Math.Round(result["b"].Value, 4)));
        Equal((FitOutcome.Flagged, FitFlag.AtUpper, double.NaN), (results[2].Outcome, results[2].Flags[1], results[2].Errors[1]));
        Near(1, Math.Sqrt(results[2].GetCovariance()[2, 2]) / results[2]["c"].Error);
        Near(99 - Curve(2)[5], fit.GetResiduals()[32 + 5], 1e-4);
        Near(Curve(2)[8], fit.Predict([1], set: 1)[0], 1e-4);
        Throws<InvalidOperationException>(() => fit.GetResult(), "3 data sets");
        Throws<ArgumentOutOfRangeException>(() => _ = results[3], "index");
    }

    public static void EachOptionReachesTheLibraryInAnyLocale()
    {
        double[] spoilt = Curve(0.75);
        spoilt[3] = 50;
        double[] misses = InGerman(() => Enum.GetValues<Loss>()
            .Select(loss => Solve(Decay(new() { Loss = loss, LossScale = 0.01 }).SetData("y", spoilt)))
            .Select(result => Math.Abs(result["b"].Value - 0.75)).ToArray());
        True(misses is [> 0.1, < 0.02, < 0.02, < 1e-4] && misses.Distinct().Count() == 4);
        Equal(misses[3], Math.Abs(Solve(Decay().Set("loss", "cauchy").Set("loss_scale", 0.01).SetData("y", spoilt))["b"].Value - 0.75));

        FitOptions rest = new() { SearchAll = true, Attempts = 64, SearchRows = 16, Tolerance = 1e-12, Seed = 3 };
        Near(0.75, Solve(Decay(rest with { Precision = Precision.F64 }).SetStart("b", 9))["b"].Value, 1e-6);
        Equal(typeof(FitOptions).GetProperties().Length, Fit.ListOptions().Count);
        Throws<ArgumentException>(() => Decay(new() { Seed = (1L << 53) + 1 }), "seed");
    }

    public static void AnUnfinishedFitThrowsAndCanBeRead()
    {
        using Fit fit = Decay(new() { Iterations = 1 }).SetStart("b", 9).SetBounds("c", [1], [1]);
        Equal(ZekitStatus.NotConverged, Throws<ZekitException>(() => fit.Run()).Status);
        Equal((FitOutcome.Unfinished, new FittedValue(1, 0, FitFlag.Fixed)), (fit.GetResult().Outcome, fit.GetResult()["c"]));
    }

    public static async Task ARunEndsByATokenOrDisposal()
    {
        // Enough descents for many minutes.
        Fit fit = Decay(new() { Attempts = 1 << 24 });
        using var source = new CancellationTokenSource(TimeSpan.FromMilliseconds(100));
        Task run = fit.RunAsync(source.Token);
        await Task.WhenAny(run);
        True(run.IsCanceled);
        Near(0.75, Solve(fit.Set("attempts", "auto"))["b"].Value, 1e-9);
        fit.Cancel();
        Throws<OperationCanceledException>(() => fit.Run());

        run = fit.Set("attempts", 1 << 24).RunAsync();
        while (!Throws<Exception>(() => _ = fit.State).Message.Contains("running"))
        {
            await Task.Delay(1);
        }
        fit.Dispose();
        Throws<OperationCanceledException>(run.GetAwaiter().GetResult);
    }

    public static void FailuresNameTheirCause()
    {
        using Fit fit = Decay();
        Throws<ArgumentException>(() => fit.SetData("y", [1, 2, double.NaN]), "row 2");
        Throws<ArgumentException>(() => fit.SetData("y", [1, 2, 3], sets: 2), "3 values do not make 2 sets");
        Throws<ArgumentException>(() => fit.SetWeights(new double[0, 32]), "0 sets");
        Throws<ArgumentException>(() => fit.AddParameter("a"), "`a`");
        Throws<KeyNotFoundException>(() => _ = Solve(fit)["d"], "\"d\"");
        Throws<ArgumentOutOfRangeException>(() => _ = fit.GetResult()["a", 1], "index");
        Throws<ArgumentException>(() => fit.Predict([1, 2], new double[3]));
        Fit misspelt = new Fit("y = größe*a").AddParameter("a").SetData("y", [1, 2]);
        Equal(ZekitStatus.InvalidFormula, Throws<ZekitException>(() => misspelt.Run(), "größe").Status);
    }
}
