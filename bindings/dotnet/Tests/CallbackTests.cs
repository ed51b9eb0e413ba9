using static Zekit.Tests.OptimizerTests;

namespace Zekit.Tests;

internal static class CallbackTests
{
    /// <summary>Each way to minimise x[0] with a delegate, which first calls <paramref name="visit"/>.</summary>
    private static Problem[] EachKind(Action visit)
    {
        var first = Kernel.Compile("size n, f64 x[n, 8], f64 y[n]", "y = x[i, 0]", Cpu);
        return
        [
            Box().AddObjective(Point),
            Box().AddObjective(Point, threads: 4),
            Box().AddBatchObjective(Batch),
            Box().AddBatchObjective((points, values, _) => Batch(points, values)),
            Box().AddDeviceObjective<double>(OnDevice, Cpu),
        ];

        double Point(ReadOnlySpan<double> x)
        {
            visit();
            return x[0];
        }

        void Batch(ReadOnlySpan<double> points, Span<double> values)
        {
            for (int index = 0; index < values.Length; index++)
            {
                values[index] = Point(points[(index * 8)..]);
            }
        }

        void OnDevice(DeviceBatch<double> batch)
        {
            visit();
            batch.Queue.Launch(first.Set("n", batch.Count).Set("x", batch.Points).Set("y", batch.Values));
        }
    }

    public static void EveryKindGivesTheFormulasRun()
    {
        double[] expected = Solve(Search(Box().AddObjective("x[0]"))).X;
        foreach (Problem problem in EachKind(() => { }))
        {
            Same(expected, Solve(Search(problem)).X);
        }
        using var sphere = new FitnessKernel(Cpu);
        using var optimizer = new Optimizer(Box().AddObjective(sphere), "de", Short with { Precision = null, Generations = 300 });
        True(Solve(optimizer).Value < 1e-3);
    }

    public static void AnExceptionComesBackAsItself()
    {
        Exception? failure = null;
        foreach (Problem problem in EachKind(() => _ = failure is null ? 0 : throw failure))
        {
            using Optimizer optimizer = Search(problem);
            failure = new FormatException();
            Equal(failure, Throws<FormatException>(() => optimizer.Run()));
            True(failure.StackTrace!.Contains(nameof(EachKind)));
            Equal(failure, Throws<FormatException>(() => optimizer.Step()));
            Equal(failure, Throws<FormatException>(() => optimizer.RunAsync().GetAwaiter().GetResult()));
            Equal(failure, Throws<FormatException>(() => problem.Evaluate(new double[80])));
            failure = null;
            True(Solve(optimizer).Value < -5);
        }
    }

    public static void AnExceptionOnZekitsOwnThreadComesBack()
    {
        int caller = Environment.CurrentManagedThreadId;
        var failure = new FormatException();
        using var thrown = new ManualResetEventSlim();
        using Optimizer optimizer = Search(Box().AddObjective(
            x =>
            {
                if (Environment.CurrentManagedThreadId == caller)
                {
                    thrown.Wait();
                    return 0;
                }
                thrown.Set();
                throw failure;
            },
            threads: 2));
        Equal(failure, Throws<FormatException>(() => optimizer.Run()));
    }

    public static void AnExceptionFromProgressComesBackEvenAtTheEnd()
    {
        var failure = new FormatException();
        using Optimizer optimizer = Search(Box().AddObjective("x[0]"));
        Equal(failure, Throws<FormatException>(() => optimizer.Run(new Reporter<OptimizerProgress>(_ => throw failure))));
    }

    public static void AHalfMadeValueIsNeverTheBest()
    {
        int calls = 0;
        using Optimizer optimizer = Search(Box().AddBatchObjective((_, values) =>
        {
            values.Fill(++calls == 1 ? 1 : -1);
            ArgumentOutOfRangeException.ThrowIfGreaterThan(calls, 1);
        }));
        Throws<ArgumentOutOfRangeException>(() => optimizer.Run());
        Equal(1, optimizer.GetBest().Value);
    }

    public static void OneNumberCannotGiveAllThatIsDeclared()
    {
        foreach (Problem problem in new[] { Box().DeclareConstraints(1), Box().DeclareObjectives(2) })
        {
            using var optimizer = new Optimizer(problem.AddObjective(x => x[0]));
            Throws<ArgumentException>(() => optimizer.Run(), "returns one number");
        }
    }

    public static void ADelegateMayGiveConstraintsAndRunAnotherSearch()
    {
        using Optimizer inner = Search(Box().AddObjective(x => throw new FormatException()));
        var reports = new List<OptimizerProgress>();
        using Optimizer outer = Search(Box().DeclareConstraints(1).AddBatchObjective((points, values, constraints) =>
        {
            inner.Reset();
            Throws<FormatException>(() => inner.Run());
            for (int index = 0; index < values.Length; index++)
            {
                (values[index], constraints[index]) = (points[index * 8], 2 - points[index * 8]);
            }
        }));
        outer.Run(new Reporter<OptimizerProgress>(reports.Add));
        Near(2, outer.GetBest().Value, 1e-3);
        True(reports.Count > 49 && reports[^1] is { Generations: 50, Evaluations: 51 * 32, Fraction: 1 });
    }

    public static void ALentBufferCannotBeKept()
    {
        DeviceBuffer<double>? kept = null;
        Box().AddDeviceObjective<double>(batch => kept = batch.Values.Slice(0), Cpu).Evaluate(new double[8]);
        Throws<ObjectDisposedException>(() => kept!.Fill(0));
    }

    public static void TheLogReachesAHandlerWhoseExceptionComesBack()
    {
        var entries = new List<ZekitLogEntry>();
        var failure = new FormatException();
        ZekitLibrary.SetLogLevel(ZekitLogLevel.Error);
        try
        {
            ZekitLibrary.SetLogHandler(entries.Add);
            CollectGarbage();
            Throws<ArgumentException>(() => Box().SetInteger("absent"));
            True(entries is [{ Level: ZekitLogLevel.Error } entry] && entry.Message.Contains("absent"));
            ZekitLibrary.SetLogHandler(_ => throw failure);
            Equal(failure, Throws<FormatException>(() => Box().SetInteger("absent")));
        }
        finally
        {
            ZekitLibrary.SetLogHandler(null);
            ZekitLibrary.SetLogLevel(ZekitLogLevel.Off);
        }
    }
}
