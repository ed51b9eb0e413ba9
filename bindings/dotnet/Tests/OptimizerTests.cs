namespace Zekit.Tests;

internal static class OptimizerTests
{
    internal static OptimizerOptions Short { get; } =
        new() { Seed = 7, Precision = Precision.F64, Population = 32, Generations = 50 };

    internal static Problem Box() => new Problem().AddVariable("x", -5.12, 5.12, length: 8);

    internal static Optimizer Search(Problem problem) => new(problem, "de", Short, Cpu);

    private static Optimizer Rastrigin() => Search(Box().AddObjective("sum(x^2 - 10*cos(2*pi*x) + 10)"));

    private static Optimizer Endless() => Rastrigin().Set("generations", 1e9);

    internal static Solution Solve(Optimizer optimizer)
    {
        Equal(StopReason.Generations, optimizer.Run());
        return optimizer.GetBest();
    }

    public static void GivesTheSameBitsAsC()
    {
        Solution best = Solve(Rastrigin());
        Same(Reference("value"), [Bits(best.Value)]);
        Same(Reference("x"), best.X.Select(Bits));
    }

    public static void AGermanLocaleChangesNothing()
    {
        Solution expected = Solve(Rastrigin().Set("weight", 0.75));
        Same(expected.X, InGerman(() => Solve(Rastrigin().Set("weight", 0.75)).X));
        Same(expected.X, InGerman(() => Solve(Rastrigin().Set("weight", "0.75")).X));
        Equal(StopReason.Target, InGerman(() => Endless().Set(new() { Target = 99.5 }).Run()));
        Same([0.375], InGerman(() => new Problem().AddVariable("x", -1, 1).AddObjective("max(0.25,x)*1.5").Evaluate([0])));
    }

    public static void SolvesWithIntegersConstraintsAndData()
    {
        using var problem = new Problem()
            .AddVariable("k", -3, 3).SetInteger("k")
            .AddVariable("y", 1, 2, length: 2).SetBounds("y", [0.01, 0.1], [1, 10]).SetLogScale("y")
            .AddData("goal", [0.25, 3]).AddObjective("-(k - 2.6)^2 - sum((y - goal)^2)").SetSense(Sense.Max)
            .AddConstraint("y[1] <= 2").SetTolerance(1e-6).SetStarts([0, 0.5, 1]);
        Equal((3, 1, (1, 0, 0)), (problem.Dimensions, problem.ObjectiveCount, problem.ConstraintCounts));
        Variable y = problem.Variables[1];
        Equal(("y", 2, false, true, 0.1, 10.0), (y.Name, y.Length, y.IsInteger, y.IsLogarithmic, y.Lower[1], y.Upper[1]));
        double[] value = [0], constraint = [0];
        problem.Evaluate([3, 0.25, 5], value, constraint);
        Near(-4.16, value[0]);
        Near(3, constraint[0]);

        using var optimizer = new Optimizer(problem, device: Cpu);
        Equal(StopReason.Converged, optimizer.Run());
        Solution best = optimizer.GetBest();
        True(best.IsFeasible && best["k"] is [3] && best.Constraints is [<= 0]);
        Near(-1.16, best.Value, 1e-6);
        Throws<KeyNotFoundException>(() => _ = best["z"], "z");
        Equal(new(StopReason.Converged, "cpu:0", Precision.F64), optimizer.State);
        True(optimizer.PrecisionNote!.Contains("f64"));
        Equal(best.Value, optimizer.GetHistory()[^1].Value);
        Equal(best.Value, optimizer.GetBest(new double[3]));

        optimizer.SetProblem(problem.SetData("goal", [0.5, 1]));
        optimizer.Run();
        Near(0.5, optimizer.GetBest()["y"][0], 1e-4);
    }

    public static void EachOptionReachesTheLibrary()
    {
        Equal(StopReason.Evaluations, Endless().Set(new() { Evaluations = 320 }).Run());
        Equal(StopReason.Seconds, Endless().Set(new() { TimeLimit = TimeSpan.FromMilliseconds(1) }).Run());
        Equal(StopReason.Target, Endless().Set(new() { Target = 100 }).Run());
        Equal(StopReason.Stall, Endless().Set(new() { Stall = 3, StallTolerance = 1e9 }).Run());
        True(Solve(Rastrigin().Set(new() { Polish = true })).Value < Solve(Rastrigin()).Value);
        Throws<ArgumentException>(() => Rastrigin().Set(new() { Seed = (1L << 53) + 1 }), "seed");
        AlgorithmInfo de = Optimizer.ListAlgorithms().Single(it => it.Name == "de");
        True(de.Options.Any(it => it is { Name: "weight", Default: "0.5" }));
    }

    public static void FailuresNameTheirCause()
    {
        Equal(ZekitStatus.InvalidFormula, Throws<ZekitException>(() => Box().AddObjective("sum(größe)"), "größe").Status);
        Throws<ArgumentException>(() => Box().AddObjective("sum(x)\0 + 1"), "NUL");
        Throws<ArgumentException>(() => Rastrigin().Set("populaton", 3), "population");
        Throws<ArgumentOutOfRangeException>(() => Box().AddVariable("y", 0, 1, length: -1), "length");
        Throws<ArgumentNullException>(() => Search(null!), "problem");
        Throws<IOException>(() => Rastrigin().Restore("no such file"), "no such file");
        Equal(ZekitStatus.NoValidPoint, Throws<ZekitException>(() => Rastrigin().GetBest()).Status);
        Optimizer infeasible = Search(Box().AddObjective("sum(x)").AddConstraint("x[0] >= 9"));
        Equal(ZekitStatus.Infeasible, Throws<ZekitException>(() => infeasible.Run()).Status);
        True(!infeasible.GetBest().IsFeasible);
    }

    public static void StepsAndCheckpointsGiveTheWholeRun()
    {
        double[] whole = Solve(Rastrigin()).X;
        using Optimizer first = Rastrigin().Set("generations", 20);
        while (first.Step() is null)
        {
        }
        string path = Path.GetTempFileName();
        first.Save(path);
        Optimizer fromBytes = Rastrigin(), fromFile = Rastrigin();
        fromBytes.Restore(first.Save());
        fromFile.Restore(path);
        File.Delete(path);
        Equal(20, fromFile.Progress.Generations);
        Same(whole, Solve(fromBytes).X);
        Same(whole, Solve(fromFile).X);
        first.Reset();
        Equal(0, first.Progress.Generations);
    }

    public static void AskAndTellGiveTheRunOfADelegate()
    {
        using Optimizer optimizer = Search(Box());
        for (Candidates batch = optimizer.Ask(20); batch.Stop is null; batch = optimizer.Ask(20))
        {
            optimizer.Tell(batch.Ids, [.. Enumerable.Range(0, batch.Count).Select(index => batch[index][3])]);
        }
        Same(Solve(Search(Box().AddObjective(x => x[3]))).X, optimizer.GetBest().X);
    }

    public static void FindsAFront()
    {
        True(Problem.ListBuiltins().Any(it => it.Name == "zdt1"));
        using var problem = Problem.Builtin("zdt1", dimensions: 5);
        using var optimizer = new Optimizer(problem, "nsga2", Short, Cpu);
        optimizer.Run();
        Front front = optimizer.GetFront();
        True(front.Count > 10 && front.Violation == 0);
        Same(problem.Evaluate(Flat(front.Points)), Flat(front.Values));

        using var opposed = new Optimizer(Box().DeclareObjectives(2).SetSense(Sense.Max, 1).AddObjective(
            (x, values, _) => (values[0], values[1]) = (x[0], -x[0])), options: Short);
        opposed.Run();
        True(opposed.GetFront().Values[0, 0] < -5);
    }

    public static async Task ATokenCancelsARunWhichCanCarryOn()
    {
        using Optimizer optimizer = Endless();
        using var source = new CancellationTokenSource();
        Task run = optimizer.RunAsync(new Reporter<OptimizerProgress>(_ => source.Cancel()), source.Token);
        await Task.WhenAny(run);
        True(run.IsCanceled);
        Equal(source.Token, Throws<OperationCanceledException>(run.GetAwaiter().GetResult).CancellationToken);
        Solve(optimizer.Set("generations", optimizer.Progress.Generations + 1));
    }

    public static void ACancelAtTheVeryEndDoesNotStopTheNextRun()
    {
        using Optimizer optimizer = Rastrigin();
        using var source = new CancellationTokenSource();
        var late = new Reporter<OptimizerProgress>(progress =>
        {
            if (progress.Fraction == 1)
            {
                source.Cancel();
            }
        });
        Throws<OperationCanceledException>(() => optimizer.Run(late, source.Token));
        Solve(optimizer.Set("generations", 60));
    }

    public static async Task ARunningOptimizerIsBusyUntilDisposedOf()
    {
        Optimizer optimizer = Endless();
        var started = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        Task run = optimizer.RunAsync(new Reporter<OptimizerProgress>(_ => started.TrySetResult()));
        await started.Task;
        Throws<InvalidOperationException>(() => optimizer.Run(), "running");
        True(optimizer.GetBest().Value >= 0);
        optimizer.Dispose();
        Throws<ObjectDisposedException>(() => optimizer.GetBest(), "Optimizer");
        Throws<OperationCanceledException>(run.GetAwaiter().GetResult);
    }
}
